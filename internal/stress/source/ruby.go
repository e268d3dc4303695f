package source

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/puzzled/puzzled/internal/stress/program"
)

// rubyLoader runs a copy under the file's own name, so that it finds the file's neighbours.
const (
	rubyLoader  = "eval(File.read(ARGV.shift, encoding: 'UTF-8'), TOPLEVEL_BINDING, %s)\n"
	rubyHarness = `owner = ObjectSpace.each_object(Module).find { |m| m.singleton_methods(false).include?(:%[1]s) }
owner ||= ObjectSpace.each_object(Class).find { |c| !c.singleton_class? && c.method_defined?(:%[1]s, false) }&.new || self
abort(%[2]q) unless owner.respond_to?(:%[1]s, true)
File.write(ARGV[1], owner.send(:%[1]s, File.read(ARGV[0]).strip).to_s)
`
)

func buildRuby(ctx context.Context, j *job) (*Built, error) {
	ruby, err := j.ownTool()
	if err != nil {
		return nil, err
	}
	words, text := append([]string{ruby}, j.Flags...), fmt.Sprintf(rubyLoader, "ENV.delete('PUZZLE_HOME')")
	if !strings.Contains(j.bare, "require") {
		words = append(words, "--disable-gems") // whose start is most of a run
	}
	if j.Function == "" {
		text = "$0 = ENV['PUZZLE_HOME']\n" + text
	} else {
		text += fmt.Sprintf(rubyHarness, j.Function, OutOfReach)
	}
	loader, err := write(j.Dir, "loader.rb", text)
	if err != nil {
		return nil, err
	}
	b, err := j.first(ctx, &Built{make: func(_ context.Context, f *File, dir string) (program.Program, error) {
		path, err := onDisk(f, dir, "")
		if f.saved && j.Function == "" {
			return j.script(nil, append(slices.Clip(words), path)...), err
		}
		return j.script([]string{"PUZZLE_HOME=" + j.path}, append(slices.Clip(words), loader, path)...), err
	}})
	if err == nil {
		_, err = j.run(ctx, j.Dir, nil, ruby, "-c", b.Program.Script)
	}
	return b, err
}
