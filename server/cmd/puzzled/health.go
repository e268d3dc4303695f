package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
)

// healthPatience is less than the timeout of the image's HEALTHCHECK, so that the engine
// records why a check failed.
const healthPatience = 3 * time.Second

// checkHealth asks the daemon that has the same settings whether it is serving. It asks on
// the gRPC port, which is the one that is always open.
func checkHealth(s *settings) error {
	ctx, cancel := context.WithTimeout(context.Background(), healthPatience)
	defer cancel()
	if err := askHealth(ctx, s); err != nil {
		return fmt.Errorf("%s is not healthy: %w", s.addr, err)
	}
	return nil
}

func askHealth(ctx context.Context, s *settings) error {
	// Go dials an address such as ":50051" or "0.0.0.0:50051" on the local system.
	dial := (&net.Dialer{}).DialContext
	if s.tlsCert != "" {
		// The certificate names the service as its callers know it, and seldom this address.
		// Nothing secret is sent, so it goes unchecked, as in Kubernetes' HTTPS probes.
		dial = (&tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true, MinVersion: tls.VersionTLS13, NextProtos: []string{"h2"}}}).DialContext
	}
	socket, err := dial(ctx, "tcp", s.addr)
	if err != nil {
		return err
	}
	defer socket.Close()
	if s.tlsClientCA != "" {
		// No call can be made without a client's certificate. But in TLS 1.3 the server does
		// its part of the handshake before it sees that there is none, and so shows that it is alive.
		return nil
	}

	conn, err := grpc.NewClient("passthrough:///localhost", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(context.Context, string) (net.Conn, error) { return socket, nil }))
	if err != nil {
		return err
	}
	defer conn.Close()
	reply, err := healthpb.NewHealthClient(conn).Check(ctx, &healthpb.HealthCheckRequest{})
	if err == nil && reply.GetStatus() != healthpb.HealthCheckResponse_SERVING {
		return fmt.Errorf("its status is %v", reply.GetStatus())
	}
	return err
}
