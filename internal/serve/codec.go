package serve

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	_ "google.golang.org/grpc/encoding/gzip" // gRPC serves only a compression that is registered
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/puzzled/puzzled/internal/input"
)

// Codec is protobuf for gRPC, by the API's generated coders where a message has them. It lets
// the gate weigh a request before that is decoded, and tells it when a reply has left.
type Codec struct{}

type generated interface {
	SizeVT() int
	MarshalToSizedBufferVT([]byte) (int, error)
	UnmarshalVT([]byte) error
}

// request is a message to be filled. gRPC answers a codec's error with INTERNAL at once, so
// the fault goes here instead.
type request struct {
	call    *Call
	message any
	err     error
}

// Name implements encoding.CodecV2.
func (Codec) Name() string { return "proto" }

// Unmarshal implements encoding.CodecV2.
func (Codec) Unmarshal(data mem.BufferSlice, into any) error {
	in := into.(*request) // every read goes through the gate
	in.call.conn.apportion(&in.call.conn.decoded, data.Len())
	if most := in.call.gate.MaxRequest(in.call.method); int64(data.Len()) > most {
		in.err = TooLarge(most)
		return nil
	}
	whole := data.MaterializeToBuffer(mem.DefaultBufferPool())
	defer whole.Free()
	in.err = in.call.decodeProto(whole.ReadOnlyData(), in.message.(proto.Message))
	return nil
}

// Marshal implements encoding.CodecV2.
func (Codec) Marshal(m any) (_ mem.BufferSlice, err error) {
	var pool mem.BufferPool = mem.NopBufferPool{}
	if followed, ok := m.(*unsent); ok {
		pool, m, followed.message = followed, followed.message, nil
	}
	data := pool.Get(sizeOf(m))
	if fast, ok := m.(generated); ok {
		_, err = fast.MarshalToSizedBufferVT(*data)
	} else {
		*data, err = proto.MarshalOptions{}.MarshalAppend((*data)[:0], m.(proto.Message))
	}
	if err != nil {
		pool.Put(data)
		return nil, err
	}
	return mem.BufferSlice{mem.NewBuffer(data, pool)}, nil
}

func sizeOf(m any) int {
	if fast, ok := m.(generated); ok {
		return fast.SizeVT()
	}
	message, _ := m.(proto.Message)
	return proto.Size(message)
}

// Decoded, a request can take forty times its size, since an empty item is two bytes on the
// wire. So it is weighed first. No list has a limit here: each is its handler's.
const (
	// What Go adds to the text of a string, and to the fields of a message.
	stringBytes, messageBytes = 16, 80
	// maxSwelling bounds that, as a multiple of the largest request or of leastRequest. It has
	// room for a request of one-letter rows, and for a position for each cell of the largest map.
	maxSwelling, leastRequest = 6, 16 << 20
)

func (c *Call) mostItems() int64 { return maxSwelling * max(c.gate.MaxRequestSize, leastRequest) }

func (c *Call) holdDecoded(data []byte, items int64) error {
	if items > c.mostItems() {
		return input.Errorf(input.TooLarge, "request", "found too many rows and other items for one call")
	}
	return c.Hold(int64(len(data)) + items)
}

func (c *Call) decodeProto(data []byte, m proto.Message) error {
	items, err := weigh(data, m.ProtoReflect().Descriptor(), c.mostItems())
	if err := cmp.Or(err, c.holdDecoded(data, items)); err != nil {
		return err
	}
	if fast, ok := m.(generated); ok {
		return undecodable(fast.UnmarshalVT(data))
	}
	return undecodable(proto.Unmarshal(data, m))
}

// weigh returns the memory of a message's items, and stops once that passes most. It also checks that
// its strings are UTF-8, which the generated coders do not. No request's type holds itself, so the depth is small.
func weigh(data []byte, of protoreflect.MessageDescriptor, most int64) (items int64, err error) {
	// A list's items come together, so its field is looked up once.
	var field protoreflect.FieldDescriptor
	var last protowire.Number
	var kind protoreflect.Kind
	for len(data) > 0 && items <= most && err == nil {
		number, wire, tagSize := protowire.ConsumeTag(data)
		if tagSize < 0 {
			return 0, undecodable(protowire.ParseError(tagSize))
		}
		value, size := protowire.ConsumeBytes(data[tagSize:])
		if wire != protowire.BytesType {
			size = protowire.ConsumeFieldValue(number, wire, data[tagSize:])
		}
		if size < 0 {
			return 0, undecodable(protowire.ParseError(size))
		}
		if data = data[tagSize+size:]; number != last {
			if field, last = of.Fields().ByNumber(number), number; field != nil {
				kind = field.Kind()
			}
		}
		switch {
		case wire != protowire.BytesType || field == nil:
		case kind == protoreflect.MessageKind:
			var inner int64
			inner, err = weigh(value, field.Message(), most-items)
			items += messageBytes + inner
		case kind == protoreflect.StringKind && !utf8.Valid(value):
			err = input.Errorf(input.Malformed, string(field.Name()), "found bytes that are no UTF-8, expected text")
		default:
			items += stringBytes
		}
	}
	return items, err
}

// DecodeJSON fills m with a request, if there is room for it. Unlike connect's own codec it
// refuses a misspelt field, which would be dropped in silence.
func (c *Call) DecodeJSON(data []byte, m proto.Message) error {
	var items int64
	for at, quoted, most := 0, false, c.mostItems(); at < len(data) && items <= most; at++ {
		switch char := data[at]; {
		case char == '"':
			quoted = !quoted
		case char == '\\':
			at++
		case !quoted && char == ',': // between the items of a list, or the fields of an object
			items += stringBytes
		case !quoted && char == '{':
			items += messageBytes - stringBytes
		}
	}
	if err := c.holdDecoded(data, items); err != nil {
		return err
	}
	return undecodable(protojson.Unmarshal(data, m))
}

// undecodable words a decoder's error, if there is one, which may repeat the caller's bytes.
func undecodable(err error) error {
	if err == nil {
		return nil
	}
	// protobuf varies its blanks on purpose, and one of them is a no-break space.
	cause := strings.Join(strings.Fields(strings.TrimPrefix(fmt.Sprintf("%.200s", err), "proto:")), " ")
	return input.Errorf(input.Malformed, "request", "it cannot be decoded: %s", input.Escape(cause))
}
