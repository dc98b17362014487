package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNoEscapeReachesATerminal(t *testing.T) {
	require.Equal(t, "a\ufffd[2J b\ufffd\ufffd\ufffd é", safeText("a\x1b[2J\nb\u009b\u202e\xff é"))
	require.Equal(t, "a\nb c", safeLines("a\r\nb\rc"))
}

func TestTablesLineUpByWhatIsSeen(t *testing.T) {
	rows := table{{"NAME", "STATUS"}}
	rows.add("ベース", "attached")
	rows.add("Cafe\u0301\n", "")
	var text strings.Builder
	require.NoError(t, rows.write(&text))
	require.Equal(t, "NAME    STATUS\nベース  attached\nCafe\u0301\n", text.String())
}
