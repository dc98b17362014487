package timeline

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// LastSave names the last save of the open Set where a time is asked for.
const LastSave = "last_save"

var days = regexp.MustCompile(`^(\d{1,4}(?:\.\d+)?)d`)

// ParseTime reads an RFC 3339 time, or an age such as 90s, 1h30m or 2d. It reports whether the text is either.
func ParseTime(text string, now time.Time) (time.Time, bool) {
	if at, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err == nil {
		return at, true
	}
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if found := days.FindStringSubmatch(text); found != nil {
		count, _ := strconv.ParseFloat(found[1], 64) // the pattern is a number
		text = strconv.FormatFloat(24*count, 'f', -1, 64) + "h" + text[len(found[0]):]
	}
	age, err := time.ParseDuration(text)
	if err != nil || age < 0 {
		return time.Time{}, false
	}
	return now.Add(-age), true
}
