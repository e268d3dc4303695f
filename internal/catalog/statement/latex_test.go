package statement

import (
	"testing"

	pb "github.com/puzzled/puzzled/gen/puzzled/v1"
)

func TestLaTeXHasEachKindOfBlock(t *testing.T) {
	posed := Posed{Language: Languages[0], Title: "A & B", Samples: []*pb.Sample{{Working: "# \\\n\n**x**\n"}},
		Body: "An N × N **wall** (벽) is `#`,\nor `--\\`.\n\n- `*` one\n- `*` two\n\n1. first\n\n| a | b |\n|---|---|\n| `/` | 5% |\n"}
	const want = `\problemname{A \& B}

An N $\times$ N \textbf{wall} is \texttt{\#},
or \texttt{-{}-{}\textbackslash{}}.

\begin{itemize}
\item \texttt{*} one
\item \texttt{*} two
\end{itemize}

\begin{enumerate}
\item first
\end{enumerate}

\begin{center}
\begin{tabular}{ll}
a & b \\
\hline
\texttt{/} & 5\% \\
\end{tabular}
\end{center}

\section*{Working}

\subsection*{Sample 1}

\begin{verbatim}
# \

**x**
\end{verbatim}
`
	if got := posed.LaTeX(); got != want {
		t.Errorf("got\n%s", got)
	}
}
