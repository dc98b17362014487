package mcp

import (
	"fmt"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
)

// shorten makes a reply say each thing once. op is nil for a failure.
func shorten(op *api.Operation, reply *node) {
	reply.walk(func(n *node) {
		if n.kind == '{' {
			n.dropIf(func(member *node) bool { return member.kind == 'n' })
			n.drop("stepsDone", "stepsLeft") // steps has them all, each with its state
		}
	})
	if op == nil {
		return
	}
	if record := reply.member("operation"); op.Planned && applied(record) {
		record.drop("name", "client", "summary", "steps", "changes", "startedAt", "endedAt") // the plan has shown them, and the time is now
	}
	if list := reply.member("operations"); list != nil {
		for _, record := range list.children {
			if applied(record) {
				record.drop("steps")
			}
		}
	}
	switch comparison := reply.member("comparison"); {
	case reply.member("plan") != nil:
		comparison.keepOnly("comparisonId", "status")
	case op == api.SelectInstrumentComparison.Operation:
		comparison.keepOnly("comparisonId", "status", "reason", "selected", "winner", "readinessErrors", "fairness", "saved")
		onePerKind(comparison.member("fairness"))
	}
	if reply.member("nextCursor") != nil {
		reply.children = append(reply.children, textNode("more", "This is one page. For the next, call again with nextCursor as cursor."))
	}
}

func applied(record *node) bool { return record.member("outcome").text() == string(api.Applied) }

// onePerKind folds the reasons why a comparison is unfair into one entry for each kind, with the letters that it is about.
func onePerKind(fairness *node) {
	letters := map[string]*node{}
	fairness.dropIf(func(entry *node) bool {
		kind, letter := entry.member("kind").text(), entry.member("letter")
		seen := letters[kind] != nil
		if !seen {
			letters[kind] = &node{name: "letters", kind: '['}
			entry.keepOnly("kind", "next")
			entry.children = append(entry.children, letters[kind])
		}
		if letter != nil {
			letters[kind].children = append(letters[kind].children, letter)
		}
		return seen
	})
}

// fit is the last resort for a reply that is too long and cannot be paged. It halves the heaviest list or text until the reply fits, and says what it cut.
func fit(reply *node) {
	const roomForNotes = 2000
	if reply.size() <= api.MaxAgentText {
		return
	}
	cut := &node{name: "cutShort", kind: '['}
	noted := map[string]bool{}
	for reply.size() > api.MaxAgentText-roomForNotes {
		heaviest, path := heaviestPart(reply, "")
		if heaviest == nil {
			break
		}
		length, unit := len(heaviest.children), "items"
		if heaviest.kind == '"' {
			text := []rune(heaviest.text())
			length, unit = len(text), "characters"
			*heaviest = *textNode(heaviest.name, string(text[:length/2]))
		} else {
			heaviest.children = heaviest.children[:length/2]
		}
		if !noted[path] && cut.size() < roomForNotes/2 {
			noted[path] = true
			cut.children = append(cut.children, textNode("", fmt.Sprintf("%s has %d %s, and only the first fit", path, length, unit)))
		}
	}
	reply.children = append(reply.children, cut)
}

// heaviestPart follows the largest child down to a text, or to a list that is large by the number of its items.
func heaviestPart(n *node, path string) (*node, string) {
	var largest *node
	most := 0
	for _, child := range n.children {
		if size := child.size(); size > most {
			largest, most = child, size
		}
	}
	switch {
	case n.kind == '"' && n.text() != "", n.kind == '[' && largest != nil && 2*most < n.size():
		return n, strings.TrimPrefix(path, ".")
	case largest == nil:
		return nil, ""
	case n.kind == '[':
		return heaviestPart(largest, path+"[]")
	}
	return heaviestPart(largest, path+"."+largest.name)
}
