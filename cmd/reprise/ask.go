package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

func printWarnings(w io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(w, "Warning:", safeText(warning))
	}
}

// goAhead asks the person at the terminal. No answer, or an interrupt, is a no.
func goAhead(cmd *cobra.Command) bool {
	answer := strings.ToLower(answerTo(cmd, "Go ahead? [y/N] "))
	return answer == "y" || answer == "yes"
}

// answerTo returns the line that the person types, which is empty after an interrupt.
func answerTo(cmd *cobra.Command, question string) string {
	fmt.Fprint(cmd.ErrOrStderr(), question)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(cmd.InOrStdin()).ReadString('\n')
		answers <- strings.TrimSpace(answer)
	}()
	select {
	case answer := <-answers:
		return answer
	case <-cmd.Context().Done():
		return ""
	}
}
