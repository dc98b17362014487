package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

const absent = "-"

// page is what a command shows to a person: blocks with a blank line between
// them, all safe for a terminal. A block with nothing to say is left out.
type page struct {
	blocks []table
	// warned is what has been shown as a warning already, which no list repeats.
	warned []string
}

func (p *page) text(text string) {
	var block table
	for line := range strings.Lines(safeLines(text)) {
		block.add(line)
	}
	p.table(block)
}

func (p *page) table(rows table) {
	if len(rows) > 0 {
		p.blocks = append(p.blocks, rows)
	}
}

// facts takes labels and values in turn, and leaves out those with no value.
func (p *page) facts(pairs ...string) {
	var block table
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			block.add(pairs[i], pairs[i+1])
		}
	}
	p.table(block)
}

func (p *page) list(heading string, items []string) {
	items = slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(p.warned, item) })
	if len(items) == 0 {
		return
	}
	block := table{{heading + ":"}}
	for _, item := range items {
		block.add("  " + item)
	}
	p.table(block)
}

// listing shows one page of records under a heading row, or else what to do about having none.
func (p *page) listing(heading []string, rows table, empty, nextCursor string) {
	if len(rows) == 0 {
		p.text(empty)
		return
	}
	p.table(append(table{heading}, rows...))
	if nextCursor != "" {
		p.text("There are older ones: add --cursor " + nextCursor)
	}
}

func (p *page) write(w io.Writer) error {
	var text strings.Builder
	for i, block := range p.blocks {
		if i > 0 {
			text.WriteByte('\n')
		}
		if err := block.write(&text); err != nil {
			return err
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func each[T, U any](items []T, describe func(T) U) []U {
	described := make([]U, len(items))
	for i, item := range items {
		described[i] = describe(item)
	}
	return described
}

// shown formats a value that may be null, which gives "".
func shown[T any](format string, value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprintf(format, *value)
}

func either(flag *bool, yes, no string) string {
	switch {
	case flag == nil:
		return ""
	case *flag:
		return yes
	}
	return no
}

func when(at *time.Time) string {
	if at == nil {
		return ""
	}
	return at.Local().Format(time.DateTime)
}

// joined puts together the parts that are not empty.
func joined(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
