package source

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/puzzled/puzzled/internal/stress/program"
)

const (
	cSharpHarness = `
static class PuzzleHarness {
    static void Main(string[] args) {
        var any = (System.Reflection.BindingFlags)60; // static or not, and public or not
        foreach (var type in typeof(PuzzleHarness).Assembly.GetTypes()) {
            var method = type.GetMethod(%s, any, null, new[] { typeof(string) }, null);
            if (method == null) continue;
            var self = method.IsStatic ? null : System.Activator.CreateInstance(type, true);
            System.IO.File.WriteAllText(args[1], "" + method.Invoke(self, new object[] { System.IO.File.ReadAllText(args[0]).Trim() }));
        }
    }
}
`
	// cSharpProject needs no package, and so no network.
	cSharpProject = `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>
<OutputType>Exe</OutputType><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
<ImplicitUsings>enable</ImplicitUsings><AllowUnsafeBlocks>true</AllowUnsafeBlocks><InvariantGlobalization>true</InvariantGlobalization>
<UseAppHost>false</UseAppHost><RestoreSources>.</RestoreSources><NuGetAudit>false</NuGetAudit><StartupObject>%s</StartupObject>
</PropertyGroup></Project>
`
)

func buildCSharp(ctx context.Context, j *job) (*Built, error) {
	tool, err := j.ownTool()
	if err != nil {
		return nil, err
	}
	harness, entry := "", ""
	if j.Function != "" {
		harness, entry = fmt.Sprintf(cSharpHarness, strconv.Quote(j.Function)), "PuzzleHarness"
	}
	compile := j.compileWithMono
	if strings.HasPrefix(filepath.Base(tool), "dotnet") {
		compile = j.compileWithDotnet
	}
	return j.first(ctx, &Built{make: func(ctx context.Context, f *File, dir string) (program.Program, error) {
		if _, err := write(dir, copyName(f), f.Text+harness); err != nil {
			return program.Program{}, err
		}
		return compile(ctx, tool, entry, dir)
	}})
}

func (j *job) compileWithDotnet(ctx context.Context, dotnet, entry, dir string) (program.Program, error) {
	project, err := write(dir, "program.csproj", fmt.Sprintf(cSharpProject, entry))
	if err == nil {
		env := []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1", "DOTNET_NOLOGO=1"}
		_, err = j.run(ctx, dir, env, append([]string{dotnet, "build", project, "-c", "Release", "-o", filepath.Join(dir, "bin"), "-clp:ErrorsOnly;NoSummary"}, j.Flags...)...)
	}
	return j.command([]string{"DOTNET_EnableDiagnostics=0"}, dotnet, filepath.Join(dir, "bin", "program.dll")), err
}

func (j *job) compileWithMono(ctx context.Context, mcs, entry, dir string) (program.Program, error) {
	args := append([]string{mcs, "-debug", "-warn:0", "-unsafe", "-r:System.Numerics", "-out:" + executable(dir), filepath.Join(dir, copyName(j.File))}, j.Flags...)
	if entry != "" {
		args = append(args, "-main:"+entry)
	}
	mono, err := j.tool("mono")
	if err == nil {
		_, err = j.run(ctx, dir, nil, args...)
	}
	return j.command(nil, mono, "--debug", executable(dir)), err
}
