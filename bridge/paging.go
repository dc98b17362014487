package bridge

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/reprise-live/reprise/bridge/api"
)

// agentPageBytes leaves room in an MCP reply for its cursor. leastPageBytes keeps pages coming when the rest of a reply is large.
const (
	agentPageBytes = api.MaxAgentText - 2000
	leastPageBytes = 8000
)

// turnPage cuts the list that an operation declares as paged down to the page that the call asks for.
func turnPage(c call, result any) (any, error) {
	input, paged := c.input.(interface{ Window() *api.Paging })
	if !paged {
		return result, nil
	}
	asked, forAgent := *input.Window(), c.Surface == api.MCP
	if asked == (api.Paging{}) && !forAgent {
		return result, nil
	}
	out := reflect.New(c.operation.Output).Elem()
	out.Set(reflect.ValueOf(result))
	list := out.FieldByName(c.operation.Pages)
	sizes, sum := make([]int, list.Len()), sha256.New()
	sum.Write([]byte(c.operation.Name))
	for i := range sizes {
		item, err := json.Marshal(list.Index(i).Interface())
		if err != nil {
			return nil, fmt.Errorf("encode a page: %w", err)
		}
		sizes[i] = len(item) + len(",")
		sum.Write(item)
	}
	seal := fmt.Sprintf("%.8x", sum.Sum(nil))
	first, err := cursorPlace(c.operation, asked.Cursor, seal, len(sizes))
	if err != nil {
		return nil, err
	}
	count, all := len(sizes)-first, list.Slice(0, len(sizes))
	if asked.Limit > 0 {
		count = min(count, asked.Limit)
	}
	if forAgent {
		list.SetZero()
		count = fitting(sizes[first:first+count], max(agentPageBytes-encodedSize(out.Interface()), leastPageBytes))
	}
	list.Set(all.Slice(first, first+count))
	if first+count < len(sizes) {
		out.FieldByName("NextCursor").SetString(cursorAt(first+count, seal))
	}
	return out.Interface(), nil
}

// fitting counts the first items that fit in so many bytes. It is at least one, so that paging always gets on.
func fitting(sizes []int, room int) int {
	for i, size := range sizes {
		if room -= size; room < 0 {
			return max(i, 1)
		}
	}
	return len(sizes)
}

func encodedSize(value any) int {
	text, _ := json.Marshal(value) // what cannot be encoded fails when the reply is sent
	return len(text)
}

// cursorAt names a place in a list. The seal is a digest of the list, so that the cursor dies when the list changes.
func cursorAt(place int, seal string) string { return strconv.Itoa(place) + "." + seal }

// cursorPlace reads a cursor, which may be empty, into a list of some length.
func cursorPlace(op *api.Operation, cursor, seal string, length int) (int, error) {
	if cursor == "" {
		return 0, nil
	}
	number, sealed, found := strings.Cut(cursor, ".")
	place, err := strconv.Atoi(number)
	switch {
	case !found || err != nil || place < 0 || sealed == seal && place > length:
		return 0, api.Invalid("cursor", "must be a nextCursor from %s", op.Name)
	case sealed != seal:
		return 0, api.Errorf(api.CodeStaleID, "cursor is dead: its list has changed since, or it is another list's; read from the start").
			WithField("cursor").WithNext(op.Name)
	}
	return place, nil
}

func encodedSizes[T any](items []T) []int {
	sizes := make([]int, len(items))
	for i, item := range items {
		sizes[i] = encodedSize(item) + len(",")
	}
	return sizes
}
