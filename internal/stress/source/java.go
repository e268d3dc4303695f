package source

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/puzzled/puzzled/internal/input/lazy"
	"github.com/puzzled/puzzled/internal/stress/program"
)

// javaHarness calls a method whether or not it is public or static. A class loader for each
// case gives it fresh static fields.
const javaHarness = `import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.file.*;

public class PuzzleHarness {
	public static void main(String[] args) throws Throwable {
		URL[] classes = {new File(args[0]).toURI().toURL()};
		OutputStream out = new FileOutputStream(args[4]);
		String before = "";
		for (String one : Files.readAllLines(Paths.get(args[3]))) {
			Class<?> owner = Class.forName(args[1], true, new URLClassLoader(classes, ClassLoader.getSystemClassLoader().getParent()));
			out.write(before.concat(String.valueOf(call(owner, args[2], one))).getBytes());
			before = "\n";
		}
	}

	static Object call(Class<?> owner, String name, String one) throws Throwable {
		Method method = owner.getDeclaredMethod(name, String.class);
		method.setAccessible(true);
		try {
			return method.invoke(Modifier.isStatic(method.getModifiers()) ? null : instance(owner), one);
		} catch (InvocationTargetException thrown) {
			throw thrown.getCause();
		}
	}

	static Object instance(Class<?> type) throws Exception {
		boolean inner = type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
		Constructor<?> make = inner ? type.getDeclaredConstructor(type.getEnclosingClass()) : type.getDeclaredConstructor();
		make.setAccessible(true);
		return inner ? make.newInstance(instance(type.getEnclosingClass())) : make.newInstance();
	}
}
`

// javaDrafter compiles many files in one virtual machine, which takes a tenth of the time.
// Its arguments are javac's options, then "--" and the files. It prints those that compiled.
const javaDrafter = `import java.io.*;
import java.util.*;
import javax.tools.*;

public class PuzzleDrafter {
	public static void main(String[] args) throws IOException {
		List<String> all = Arrays.asList(args);
		JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
		StandardJavaFileManager files = javac.getStandardFileManager(null, null, null);
		for (String name : all.subList(all.indexOf("--") + 1, args.length)) {
			File file = new File(name);
			files.setLocation(StandardLocation.CLASS_OUTPUT, Collections.singleton(file.getParentFile()));
			if (javac.getTask(new StringWriter(), files, null, all.subList(0, all.indexOf("--")), null, files.getJavaFileObjects(file)).call())
				System.out.println("compiled " + file.getParentFile().getName() + ".");
		}
	}
}
`

var (
	jvmPackage = lazy.Compile(`(?m)^\s*package\s+([^;\s]+)`)
	javaMain   = lazy.Compile(`\bvoid\s+main\s*\(`)
	// briefJVM suits a virtual machine that will not run for long.
	briefJVM = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}
)

// javaCompiler builds Java.
type javaCompiler struct {
	*job
	javac, java string
	options     []string
	// file is the name that the compiler wants, and entry the class that has main or the function.
	file, entry string
}

func buildJava(ctx context.Context, j *job) (_ *Built, err error) {
	c := &javaCompiler{job: j}
	if c.javac, err = j.ownTool(); err != nil {
		return nil, err
	}
	if c.java, err = j.tool(filepath.Join(filepath.Dir(c.javac), "java"), "java"); err != nil {
		return nil, j.missing("Java", "java")
	}
	entry := javaMain().FindStringIndex(j.bare)
	if j.Function != "" {
		entry = j.definition(j.Function)
	}
	c.name(append(entry, -1)[0])
	// The compiler finds the file's neighbours from the folder above those that its package names.
	root, encoding := j.home, "UTF-8"
	if name := jvmPackage().FindStringSubmatch(j.bare); name != nil {
		c.entry, root = name[1]+"."+c.entry, strings.TrimSuffix(root, filepath.FromSlash("/"+strings.ReplaceAll(name[1], ".", "/")))
	}
	if !utf8.ValidString(j.Text) {
		encoding = "ISO-8859-1" // which reads any bytes, and so any comment
	}
	c.options = append([]string{"-nowarn", "-proc:none", "-encoding", encoding, "-sourcepath", root}, j.Flags...)
	b, err := j.first(ctx, &Built{Batches: j.batches(), traced: []string{c.file}, make: c.make, draft: c.draft})
	if err == nil && entry == nil {
		err = fmt.Errorf("%s has no main method: give the file that reads the input and calls it", j.Name)
	}
	return b, err
}

// name finds the names of the file and of the class around an offset. Where there is no such
// class the file is a compact one, whose class is called as it is.
func (c *javaCompiler) name(offset int) {
	c.file, c.entry = "PuzzleProgram.java", "PuzzleProgram"
	around, top := c.classesAround(offset)
	if len(around) == 0 && offset >= 0 {
		return
	}
	if at := slices.IndexFunc(top, func(c class) bool { return c.public }); at >= 0 {
		c.file = top[at].name + ".java"
	}
	var names []string
	for _, class := range around {
		names = append(names, class.name)
	}
	c.entry = strings.Join(names, "$")
}

// compile builds some texts, by the names of their files, into a folder.
func (c *javaCompiler) compile(ctx context.Context, dir string, texts map[string]string) error {
	args := slices.Concat([]string{c.javac, "-J" + briefJVM[0], "-J" + briefJVM[1], "-d", dir}, c.options)
	for name, text := range texts {
		path, err := write(dir, name, text)
		if err != nil {
			return err
		}
		args = append(args, path)
	}
	_, err := c.run(ctx, dir, javaLocale(), args...)
	if refused(err) {
		return refusal(strings.ReplaceAll(err.Error(), filepath.Join(dir, c.file), c.Name))
	}
	return err
}

func (c *javaCompiler) make(ctx context.Context, f *File, dir string) (program.Program, error) {
	texts := map[string]string{c.file: f.Text, "PuzzleDrafter.java": javaDrafter}
	if c.Function != "" {
		texts["PuzzleHarness.java"] = javaHarness
	}
	return c.start(dir), c.compile(ctx, dir, texts)
}

// start returns the program whose classes are in a folder. Our own are with the first build.
func (c *javaCompiler) start(dir string) program.Program {
	if c.Function != "" {
		return c.jvm(c.java, c.Dir, "PuzzleHarness", dir, c.entry, c.Function)
	}
	return c.jvm(c.java, dir, c.entry)
}

// jvm returns a program for the Java virtual machine. With the run's folder on its class
// path, an input file can be opened as a resource.
func (j *job) jvm(java, classes string, words ...string) program.Program {
	start := []string{java, "-XX:+UseSerialGC", "-XX:-UsePerfData", fmt.Sprint("-Xss", program.Stack/4), "-cp", classes + string(filepath.ListSeparator) + "."}
	return j.command(javaLocale(), append(start, words...)...)
}

func (c *javaCompiler) draft(ctx context.Context, files []*File, dir string) []*program.Program {
	programs := make([]*program.Program, len(files))
	args := slices.Concat([]string{c.java}, briefJVM, []string{"-cp", c.Dir, "PuzzleDrafter", "-cp", dir}, c.options, []string{"--"})
	for i, f := range files {
		own := filepath.Join(dir, strconv.Itoa(i))
		_ = os.Mkdir(own, 0o700) // or else the next line fails
		path, err := write(own, c.file, f.Text)
		if err != nil {
			return programs
		}
		args = append(args, path)
	}
	printed, _ := c.run(ctx, dir, javaLocale(), args...) // it names all that it got to
	for i := range files {
		if strings.Contains(printed, fmt.Sprintf("compiled %d.", i)) {
			programs[i] = new(c.start(filepath.Join(dir, strconv.Itoa(i))))
		}
	}
	return programs
}

// javaLocale lets Java name files in any script, which on Linux it takes from the locale.
func javaLocale() []string {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	if runtime.GOOS != "linux" || strings.Contains(locale, "utf") {
		return nil
	}
	return []string{"LC_ALL=C.UTF-8"}
}
