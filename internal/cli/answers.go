package cli

import (
	"bytes"
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/puzzled/puzzled/client"
	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/internal/contest"
	"github.com/puzzled/puzzled/internal/puzzle"
)

// form is how answers are printed.
type form struct{ asJSON, explain bool }

// part is the output for some consecutive cases of a text.
type part struct {
	// first is the index of the first of them in the text.
	first, count int
	out          bytes.Buffer
	// remarks holds the answers that leave something unsaid.
	remarks []remark
}

type remark struct {
	index int
	contest.Answer
}

func (pt *part) print(ctx context.Context, service *client.Client, p *puzzle.Puzzle, cases []*pb.Case, results []*pb.CaseResult, as form) error {
	pt.count = len(results)
	for i, result := range results {
		answer := p.Answer(result)
		if answer.Doubt != "" || answer.Hint != "" {
			pt.remarks = append(pt.remarks, remark{pt.first + i, answer})
		}
		if as.asJSON {
			if err := printJSON(&pt.out, typedReply(result)); err != nil {
				return err
			}
			continue
		}
		pt.out.Write(p.AppendLine(pt.out.AvailableBuffer(), pt.first+i, answer.Text))
		if as.explain {
			working, err := drawWorking(ctx, service, p, cases[i], result)
			if err != nil {
				return err
			}
			pt.out.WriteString(indent(working))
		}
	}
	return nil
}

// typedReply returns whichever puzzle's reply a result holds.
func typedReply(result *pb.CaseResult) proto.Message {
	m := result.ProtoReflect()
	if field := m.WhichOneof(m.Descriptor().Oneofs().Get(0)); field != nil {
		return m.Get(field).Message().Interface()
	}
	return result
}

// conclude prints the answers, and then says what any of them leaves unsaid.
func (a *app) conclude(parts []*part) (status error) {
	var remarks []remark
	for _, pt := range parts {
		if _, err := pt.out.WriteTo(a.out); err != nil {
			return err
		}
		remarks = append(remarks, pt.remarks...)
	}
	if err := a.out.Flush(); err != nil {
		return err
	}
	for _, r := range remarks {
		which := ""
		if parts[0].count > 1 {
			which = fmt.Sprintf("case %d: ", r.index+1)
		}
		if r.Doubt != "" {
			say("%sstopped before a proof: %s", which, r.Doubt)
			a.sayWhatHelps(r.Stop)
			status = exitUnproven
		} else {
			say("%s%s", which, r.Hint)
		}
	}
	return status
}
