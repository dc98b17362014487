package guard

import (
	"github.com/reprise-live/reprise/live"
	"github.com/reprise-live/reprise/live/fault"
)

// failureOf words a receipt that is not "applied" for the caller.
func failureOf(write live.Write, receipt *live.Receipt) error {
	switch {
	case receipt.Outcome == live.Applied:
		return nil
	case receipt.Outcome == live.Unknown:
		return fault.New(fault.WriteFailed, "it is not known whether the write ran: %s. Look at the Set before trying again", receipt.Message).
			WithNext("resolve_operation")
	case receipt.Guard != nil && *receipt.Guard < len(write.Guards):
		return refusalBy(write.Guards[*receipt.Guard], receipt.Found)
	}
	code, known := map[string]fault.Code{
		"late": fault.LiveBusy, "barred": fault.LiveBusy, "gone": fault.LiveOffline, "epoch": fault.PlanExpired,
		"lease": fault.GuardFailed, "stale": fault.GuardFailed, "full": fault.NotEligible, "log": fault.StorageFailed,
	}[receipt.Code]
	if !known {
		code = fault.WriteFailed
	}
	if receipt.Code == "full" {
		return fault.New(code, "this edition of Live allows no more tracks (Lite has 8 and Intro 16); delete one first")
	}
	return fault.New(code, "%s", receipt.Message)
}

// refusalBy words a guard that does not hold.
func refusalBy(guard live.Check, found live.Value) error {
	code, why := fault.GuardFailed, guard.Reason
	if found.Gone() {
		why = "what this was planned for has been deleted since"
	} else if guard.Code != "" {
		code = guard.Code
	}
	if why == "" {
		why = "its " + guard.Name.String() + " has changed since this was planned"
	}
	return fault.New(code, "the write was refused: %s", why)
}
