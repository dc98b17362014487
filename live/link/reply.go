package link

import (
	"encoding/json"
	"fmt"

	"github.com/reprise-live/reprise/live/fault"
)

// scriptError is a request that the script could not answer.
type scriptError struct{ Code, Message string }

func (e *scriptError) Error() string { return e.Message }

// As lets callers see a scriptError as the fault that it means to them.
func (e *scriptError) As(target any) bool {
	found, ok := target.(**fault.Error)
	if !ok {
		return false
	}
	switch e.Code {
	case "stale":
		*found = fault.New(fault.StaleID, "%s has been deleted in Live", e.Message).WithNext("list_tracks")
	case "limit":
		*found = fault.New(fault.LimitExceeded, "%s", e.Message)
	case "refused":
		*found = fault.New(fault.NotEligible, "%s", e.Message)
	default:
		*found = fault.New(fault.LiveBusy, "Live could not be read just now: %s", e.Message).WithNext("get_live_state")
	}
	return true
}

func decodeReply(text string, answer any) error {
	reply := struct {
		OK    any
		Error *scriptError
	}{OK: answer}
	if err := json.Unmarshal([]byte(text), &reply); err != nil {
		return fmt.Errorf("decode Live's reply: %w", err)
	}
	if reply.Error != nil {
		return reply.Error
	}
	return nil
}
