package viewer_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
	"github.com/puzzled/puzzled/server"
	"github.com/puzzled/puzzled/server/servertest"
)

// openFile opens a file as the page's input.
func (p *page) openFile(name, content string) {
	p.t.Helper()
	file := filepath.Join(p.t.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		p.t.Fatal(err)
	}
	p.do(chromedp.WaitReady(chromedp.CSS("#file")))
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
}

// expectDugFile waits until Download gives these bytes, which it keeps from the browser's own folder.
func (p *page) expectDugFile(want string) {
	p.t.Helper()
	p.eval(`void (URL.createObjectURL = (blob) => {
		blob.arrayBuffer().then((bytes) => crypto.subtle.digest("SHA-256", bytes)).then((sum) => document.title = new Uint8Array(sum).join(" "));
		return "";
	}, HTMLAnchorElement.prototype.click = () => {})`)
	p.until("the dug file", func() bool {
		p.eval(`document.querySelector('[aria-label="Dug map"] .download').click()`)
		return "["+p.text("title")+"]" == fmt.Sprint(sha256.Sum256([]byte(want)))
	})
}

func TestAMapIsDugAsTheAPIDigsIt(t *testing.T) {
	t.Parallel()
	api := servertest.New(t)
	p := open(t, serve(t, server.Config{}).url+"#walls", stillness)
	p.paste("#text", "#####\n# #>#\n#####\n")
	p.expectPart("#text-error", "needs a legend")
	if message := p.text("#text-error"); !strings.HasPrefix(message, "this map needs a legend") {
		t.Errorf("the message leads with another fault: %s", message)
	}
	// Each has one best answer.
	for _, m := range []*pb.DigMapRequest{
		{Text: "Level three\n#####\n# #>#\n#####\n", Wall: "#", Floor: "+"},
		{Text: "type octile\nheight 1\nwidth 3\nmap\n.TG\n"},
		{Text: "0,9,0\n1,1,1\n", Wall: "1", Solid: "9"},
		{Text: ".##\n###\n##.\n", Diagonal: true},
		{Text: ".#.\n.#.\n###\n", KeepBorder: true},
		{Text: `{"a": [[0, 0]], "b": [[0, 0, 1, 0, 0, 1, 0]]}`, Wall: "1", Layer: "b", FillBelow: 2},
		{Text: ".#\n\n..\n#.\n##\n#.\n", Lines: "3-6", Format: "text"},
	} {
		want, err := api.DigMap(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		p.paste("#text", m.GetText())
		// Nothing is cleared here, since a new text clears the settings of the last.
		for name, value := range map[string]string{
			"wall": m.GetWall(), "solid": m.GetSolid(), "floor": m.GetFloor(), "layer": m.GetLayer(),
			"lines": m.GetLines(), "format": m.GetFormat(), "fillBelow": strings.TrimPrefix(fmt.Sprint(m.GetFillBelow()), "0"),
		} {
			if value != "" {
				p.set("[name="+name+"]", value)
			}
		}
		for name, on := range map[string]bool{"diagonal": m.GetDiagonal(), "keepBorder": m.GetKeepBorder()} {
			if on {
				p.eval(`document.querySelector("[name=%s]").click()`, name)
			}
		}
		p.expect("#dug", want.GetText())
		p.expect("#answer", want.GetBreakCount())
	}

	// Painting changes one cell of the text, and leaves the other glyphs as they are.
	p.press("#example", kb.Enter)
	p.paste("#text", "$ >\n#+#\n@ ~\n")
	p.set("[name=wall]", "#+")
	p.expect("#answer", 1)
	p.click("#board")
	p.expect("#text", "$ >\n# #\n@ ~\n")
	p.expect("#answer", 0)
	p.set("[name=wall]", "")
	p.set("[name=solid]", "# ")
	p.expect("#verdict", "No answer")
	p.expectPart(".verdict .error", "row ")
	p.expectPart("#facts", "4 regions")
	p.await("the parts to be ringed", `((layer) => layer.getContext("2d").getImageData(0, 0, layer.width, layer.height).data.some(Boolean))(board.lastChild)`)
}

func TestAFileComesBackAsItWasSaved(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#walls", stillness)
	const csv = "#,#,#,#,#\r\n#,.,%s,.,#\r\n#,#,#,#,#\r\n"
	for _, as := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		saved := func(middle string) string {
			file, err := as.NewEncoder().String(fmt.Sprintf(csv, middle))
			if err != nil {
				t.Fatal(err)
			}
			return file
		}
		p.openFile("level.csv", saved("#"))
		p.expectDugFile(saved("."))
	}
	p.expect("#output", "1\n") // since the contest's reader takes it too
	p.click("#board")
	p.expect("#text", "#,#,#,#,#\n#,.,.,.,#\n#,#,#,#,#\n")

	p.openFile("level.txt", "#.#\r\n###\r\n#.#\r\n")
	p.expect("#dug", "#.#\n#.#\n#.#\n")
	p.selectText("#text", 0, 1)
	p.do(chromedp.KeyEvent("."))
	p.expectDugFile("..#\r\n#.#\r\n#.#\r\n")

	// What only the contest's reader takes is answered, and is not given back as something else.
	p.openFile("gaps.txt", ".#.\n\n###\n")
	p.expectPart(`[aria-label="Dug map"] .hint`, "cannot be written back")
	p.expect("#output", "1\n")

	// To dig these blanks are cells, so nothing is said of the contest, which has another grid.
	p.openFile("uneven.txt", ". # .\n###\n")
	p.expectPart("#facts", "2 × 5")
	p.require("the contest's output and cap are gone", `!output.checkVisibility() && !cap.checkVisibility()`)

	p.openFile("level.png", "\x89PNG\r\n\x1a\n")
	p.expectPart("#text-error", "this is a PNG image")
}

func TestAMapOfMoreThanAReplyHoldsIsDownloaded(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#walls", stillness)
	wall := strings.Repeat("1.0,", 1021)
	rest := strings.Repeat(wall+"1.0,1.0,1.0\r\n", 1023)
	p.openFile("cave.csv", wall+"0.0,1.0,0.0\r\n"+rest)
	p.expectPart("#text-error", "needs a legend")
	p.set("[name=wall]", "1")
	p.expectDugFile(wall + "0.0,0.0,0.0\r\n" + rest)
}

func TestPaintingKeepsToTheFloorAndLeavesThePockets(t *testing.T) {
	t.Parallel()
	thoroughOnly(t)
	p := open(t, serve(t, server.Config{}).url+"#walls", stillness)
	p.paste("#text", "#####\n#####\n..#..\n#####\n####.\n")
	p.set("[name=floor]", "+")
	p.set("[name=fillBelow]", "2")
	p.expectPart("#facts", "1 cell filled")
	p.click("#board")
	p.expect("#text", "#####\n#####\n..+..\n#####\n####.\n")
	p.expect("#answer", 0)
	p.expect("#dug", "#####\n#####\n..+..\n#####\n#####\n")

	// A cell that cannot be written is refused, and is not waited for.
	p.paste("#text", "ab.\n")
	p.set("[name=solid]", "#")
	p.expect("#answer", 0)
	p.click("#board")
	p.expectPart(".table .error", "no glyph")
	p.expect("#verdict", "No answer")

	p.press("[name=diagonal]", " ")
	p.press("#example", kb.Enter)
	p.expect("#answer", 5)
	p.expect("#output", "5\n")
}
