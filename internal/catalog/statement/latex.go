package statement

import (
	"fmt"
	"strings"

	"github.com/puzzled/puzzled/internal/input/lazy"
)

var (
	// marked finds code and bold text, which are all the marks within a line.
	marked = lazy.Compile("`[^`]+`|\\*\\*[^*]+\\*\\*")
	// koreanAside is an original title. pdfLaTeX has no font for it.
	koreanAside = lazy.Compile(` \([\p{Hangul} ]+\)`)
	itemStart   = lazy.Compile(`(?m)^(- |\d+\. )`)
)

// LaTeX is ForJudge in LaTeX. It knows only the Markdown that the statements use: headings,
// paragraphs, flat lists, tables and fenced blocks.
func (p Posed) LaTeX() string {
	text := p.ForJudge()
	if p.Code == "en" {
		text = koreanAside().ReplaceAllString(text, "")
	}
	blocks := []string{`\problemname{` + escape(p.Title) + "}"}
	for i, part := range strings.Split(text, "```\n") {
		if i%2 == 1 {
			blocks = append(blocks, environment("verbatim", "", part))
		} else if part = strings.TrimSpace(part); part != "" {
			for block := range strings.SplitSeq(part, "\n\n") {
				blocks = append(blocks, latexBlock(block))
			}
		}
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

func latexBlock(block string) string {
	switch start, rest, _ := strings.Cut(block, " "); start {
	case "##":
		return `\section*{` + latexLine(rest) + "}"
	case "###":
		return `\subsection*{` + latexLine(rest) + "}"
	case "-":
		return environment("itemize", "", itemStart().ReplaceAllString(latexLine(block), `\item `)+"\n")
	case "1.":
		return environment("enumerate", "", itemStart().ReplaceAllString(latexLine(block), `\item `)+"\n")
	case "|":
		rows := strings.Split(block, "\n")
		for i, row := range rows {
			rows[i] = strings.ReplaceAll(latexLine(strings.Trim(row, "| ")), "|", "&") + ` \\`
		}
		columns := strings.Repeat("l", strings.Count(rows[1], "&")+1)
		rows[1] = `\hline`
		return environment("center", "", environment("tabular", "{"+columns+"}", strings.Join(rows, "\n")+"\n")+"\n")
	}
	return latexLine(block)
}

func environment(name, arguments, lines string) string {
	return fmt.Sprintf("\\begin{%s}%s\n%s\\end{%[1]s}", name, arguments, lines)
}

func latexLine(text string) string {
	return marked().ReplaceAllStringFunc(escape(text), func(span string) string {
		if span[0] == '`' { // two hyphens would join into a dash
			return `\texttt{` + strings.ReplaceAll(strings.Trim(span, "`"), "-", "-{}") + "}"
		}
		return `\textbf{` + strings.Trim(span, "*") + "}"
	})
}

func escape(text string) string {
	return strings.NewReplacer(`\`, `\textbackslash{}`, "#", `\#`, "$", `\$`, "%", `\%`, "&", `\&`, "_", `\_`, "{", `\{`, "}", `\}`,
		"^", `\^{}`, "~", `\~{}`, "×", `$\times$`).Replace(text)
}
