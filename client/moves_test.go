package client_test

import (
	"bytes"
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/dev/testbed"
	"github.com/puzzled/puzzled/server"
)

// cluster is replicas in memory, and a resolver as slow as gRPC's own for DNS: it looks
// again only when asked, and never within 30 seconds of the last time.
type cluster struct {
	mu       sync.Mutex
	replicas map[string]*server.Server
	started  int
	asked    chan struct{}
	names    *manual.Resolver
}

func newCluster(t *testing.T, options ...client.Option) (*cluster, *client.Client) {
	k := &cluster{replicas: map[string]*server.Server{}, asked: make(chan struct{}, 1), names: manual.NewBuilderWithScheme("slow")}
	k.start(t)
	k.names.InitialState(k.state())
	k.names.ResolveNowCallback = func(resolver.ResolveNowOptions) {
		select {
		case k.asked <- struct{}{}:
		default:
		}
	}
	go func() {
		for t.Context().Err() == nil {
			select {
			case <-time.After(30 * time.Second):
			case <-t.Context().Done():
			}
			select {
			case <-k.asked:
				k.names.UpdateState(k.state())
			case <-t.Context().Done():
			}
		}
	}()
	c, err := client.New("slow:///puzzled:50051", append(options, client.WithDialOptions(grpc.WithResolvers(k.names), grpc.WithContextDialer(k.dial)))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	if _, err := c.ScoreDarts(t.Context(), aGame); err != nil {
		t.Fatal(err)
	}
	return k, c
}

func (k *cluster) state() (state resolver.State) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for addr := range k.replicas {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: addr})
	}
	return state
}

func (k *cluster) dial(ctx context.Context, addr string) (net.Conn, error) {
	k.mu.Lock()
	replica := k.replicas[addr]
	k.mu.Unlock()
	if replica == nil {
		return nil, errors.New("connection refused")
	}
	return replica.Dial(ctx, addr)
}

func (k *cluster) start(t *testing.T) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.started++
	k.replicas[strconv.Itoa(k.started)] = newServer(t)
}

func (k *cluster) stop(number int) {
	k.mu.Lock()
	replica := k.replicas[strconv.Itoa(number)]
	delete(k.replicas, strconv.Itoa(number))
	k.mu.Unlock()
	replica.Shutdown()
}

func TestCallsOutlastAnUpdateBetweenTwoLookUps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		k, c := newCluster(t)
		game := make(chan int, 1)
		go func() {
			count := 0
			for _, err := range c.Frames(t.Context(), &pb.SimulatePinballRequest{Board: testbed.Straight(10), TickInterval: durationpb.New(time.Second)}) {
				if err == nil {
					count++
				}
			}
			game <- count
		}()
		time.Sleep(2500 * time.Millisecond)
		k.start(t)
		k.stop(1)
		if _, err := c.ScoreDarts(t.Context(), aGame); err != nil || <-game != 12 {
			t.Errorf("the game was broken, or %v", err)
		}

		// With no replica left, only the calls soon after the loss are patient.
		k.stop(2)
		hurried, cancel := context.WithTimeout(t.Context(), 8*time.Second)
		defer cancel()
		if _, err := c.ScoreDarts(hurried, aGame); status.Code(err) != codes.Unavailable {
			t.Errorf("with a deadline: %v", err)
		}
		for _, most := range []time.Duration{50 * time.Second, 5 * time.Second} {
			began := time.Now()
			if _, err := c.ScoreDarts(t.Context(), aGame); status.Code(err) != codes.Unavailable || time.Since(began) > most {
				t.Errorf("got %v after %v", err, time.Since(began))
			}
		}
	})
}

// A client in another language has only the manifests to protect it.
func TestTheManifestsUpdateSlowlyEnoughForAClientThatGivesUp(t *testing.T) {
	manifests, err := os.ReadFile(testbed.Root("deploy", "kubernetes.yaml"))
	if err != nil || !bytes.Contains(manifests, []byte("maxUnavailable: 0")) {
		t.Fatal(err)
	}
	var ready time.Duration
	if stated := regexp.MustCompile(`minReadySeconds: (\d+)`).FindSubmatch(manifests); stated != nil {
		ready, _ = time.ParseDuration(string(stated[1]) + "s")
	}
	synctest.Test(t, func(t *testing.T) {
		k, c := newCluster(t, client.WithAttempts(3))
		for old := 1; old <= 4; old++ {
			k.start(t)
			time.Sleep(ready)
			k.stop(old)
			if _, err := c.ScoreDarts(t.Context(), aGame); err != nil {
				t.Fatalf("after pod %d: %v", old, err)
			}
		}
	})
}

// Nine attempts outlast the gap between look-ups that TestMain sets, as a program may.
func TestANameIsLookedUpAgainWhenItsReplicaGoes(t *testing.T) {
	oldPort := testbed.Listen(t)
	_, number, _ := net.SplitHostPort(oldPort.Addr().String())
	newPort, err := net.Listen("tcp", "127.0.0.2:"+number)
	if err != nil {
		t.Skipf("this system has only one loopback address: %v", err)
	}
	old, replacement := newServer(t), newServer(t)
	go func() { _ = old.Serve(oldPort) }()
	go func() { _ = replacement.Serve(newPort) }()
	var current atomic.Pointer[netip.Addr]
	current.Store(new(netip.MustParseAddr("127.0.0.1")))
	c, err := client.New("dns://"+testbed.ServeDNS(t, &current)+"/puzzled.test.:"+number, client.WithAttempts(9), client.WithDialOptions(grpc.WithNoProxy()))
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	for range 2 {
		if _, err := c.ScoreDarts(testbed.Context(t), aGame); err != nil {
			t.Fatal(err)
		}
		current.Store(new(netip.MustParseAddr("127.0.0.2")))
		old.Shutdown()
	}
}

func TestAResumeWaitsForRoomAsLongAsASearchCanLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limits := server.DefaultLimits()
		limits.MaxStreams = 1
		first := newServer(t)
		survivor, err := server.New(server.Config{Limits: limits})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(survivor.Shutdown)
		slow := &pb.SimulatePinballRequest{Board: testbed.Straight(10), TickInterval: durationpb.New(6 * time.Second)}
		occupant := newClient(t, "passthrough:///other", grpc.WithContextDialer(survivor.Dial))
		if _, err := pb.NewPinballServiceClient(occupant.Conn()).SimulatePinball(t.Context(), slow); err != nil {
			t.Fatal(err)
		}

		var dials atomic.Int32
		c := newClient(t, "passthrough:///both", grpc.WithContextDialer(func(ctx context.Context, addr string) (net.Conn, error) {
			if dials.Add(1) == 1 {
				return first.Dial(ctx, addr)
			}
			return survivor.Dial(ctx, addr)
		}))
		time.AfterFunc(time.Second, first.Shutdown)
		if frames := collect(t, c.Frames(t.Context(), slow)); len(frames) != 12 {
			t.Errorf("got %d frames", len(frames))
		}
	})
}
