package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

// javaHarness calls a method whether or not it is public or static. A class loader for each
// case gives it fresh static fields.
const javaHarness = `import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;

public class PuzzleHarness {
	public static void main(String[] args) throws Throwable {
		URL[] classes = {PuzzleHarness.class.getProtectionDomain().getCodeSource().getLocation()};
		OutputStream out = new FileOutputStream(args[3]);
		String before = "";
		for (String one : Files.readAllLines(Paths.get(args[2]))) {
			Class<?> owner = Class.forName(args[0], true, new URLClassLoader(classes, ClassLoader.getSystemClassLoader().getParent()));
			out.write(before.concat(String.valueOf(call(owner, args[1], one))).getBytes());
			before = "\n";
		}
	}

	static Object call(Class<?> owner, String name, String one) throws Throwable {
		Method method = owner.getDeclaredMethod(name, String.class);
		method.setAccessible(true);
		Object self = null;
		if (!Modifier.isStatic(method.getModifiers())) {
			Constructor<?> make = owner.getDeclaredConstructor();
			make.setAccessible(true);
			self = make.newInstance();
		}
		try {
			return method.invoke(self, one);
		} catch (InvocationTargetException thrown) {
			throw thrown.getCause();
		}
	}
}
`

var (
	javaPackage = lazy.Compile(`(?m)^\s*package\s+([^;]+?)\s*;`)
	javaType    = lazy.Compile(`(\bpublic\b[\w\s]*?)?\b(?:class|enum|interface|record)\s+([\pL\d_$]+)|[{}]`)
	javaMain    = lazy.Compile(`\bvoid\s+main\s*\(`)
)

func buildJava(ctx context.Context, f *File, b Build) (Command, error) {
	javac, err := f.tool("Java", "javac")
	if err != nil {
		return Command{}, err
	}
	java, err := f.tool("Java", filepath.Join(filepath.Dir(javac), "java"), "java")
	if err != nil {
		return Command{}, f.missing("Java", []string{"java"})
	}
	entry := javaMain().FindStringIndex(f.bare)
	if b.Function != "" {
		entry = f.definition(b.Function)
	}
	public, owner := f.javaClasses(append(entry, len(f.bare))[0])
	// The compiler wants a public class in a file of its name, and finds the file's neighbours
	// from the folder above those that its package names.
	root := f.home
	copied, err := b.write(cmp.Or(public, "Program")+".java", f.text)
	if err != nil {
		return Command{}, err
	}
	if name := javaPackage().FindStringSubmatch(f.bare); name != nil {
		owner, root = name[1]+"."+owner, strings.TrimSuffix(root, filepath.FromSlash("/"+strings.ReplaceAll(name[1], ".", "/")))
	}
	encoding := "UTF-8"
	if !utf8.ValidString(f.text) {
		encoding = "ISO-8859-1" // which reads any bytes, and so any comment
	}
	compile := []string{javac, "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-proc:none", "-encoding", encoding, "-d", b.Dir}
	// With the run's folder on the class path, an input file can be opened as a resource.
	command := Command{Args: []string{java, "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", b.Dir + string(filepath.ListSeparator) + ".", owner}, Env: javaLocale(), Batches: b.Function != ""}
	files := []string{copied}
	if b.Function != "" {
		harness, err := b.write("PuzzleHarness.java", javaHarness)
		if err != nil {
			return Command{}, err
		}
		files, command.Args = append(files, harness), append(command.Args[:len(command.Args)-1], "PuzzleHarness", owner, b.Function)
	}
	if _, err = b.Run(ctx, command.Env, append(append(compile, "-sourcepath", root), files...)...); err == nil && entry == nil {
		err = fmt.Errorf("%s has no main method: give the file that reads the input and calls it", f.name)
	}
	return command, renamed(err, copied, f.name)
}

// javaClasses returns the public class, and the binary name of the class around an offset.
func (f *File) javaClasses(offset int) (public, owner string) {
	var open []string // a class's name, or nothing, for each brace that is open
	named := ""
	for _, at := range javaType().FindAllStringSubmatchIndex(f.bare, -1) {
		if at[0] >= offset && owner == "" {
			owner = strings.Join(strings.Fields(strings.Join(open, " ")), "$")
		}
		switch f.bare[at[0]] {
		case '{':
			open, named = append(open, named), ""
		case '}':
			open = open[:max(0, len(open)-1)]
		default:
			if named = f.bare[at[4]:at[5]]; at[2] >= 0 && len(open) == 0 {
				public = named
			}
		}
	}
	return public, owner
}

// javaLocale lets Java name files in any script, which on Linux it takes from the locale.
func javaLocale() []string {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	if runtime.GOOS != "linux" || strings.Contains(locale, "utf") {
		return nil
	}
	return []string{"LC_ALL=C.UTF-8"}
}
