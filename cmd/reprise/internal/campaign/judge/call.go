package judge

import (
	"slices"
	"time"

	"github.com/reprise-live/reprise/bridge/api"
)

// Call is what a client asked and, unless it was killed first, what it was told.
type Call struct {
	Client         string
	Number         int
	Name           string
	Args           Args
	Sent, Answered time.Time
	Reply          *Reply `json:",omitempty"`
}

// Args holds the arguments of every operation that the campaign calls.
type Args struct {
	Token        string                 `json:"confirmationToken,omitempty"`
	TrackID      api.TrackID            `json:"trackId,omitempty"`
	ClipID       api.ClipID             `json:"clipId,omitempty"`
	DeviceID     api.DeviceID           `json:"deviceId,omitempty"`
	OperationID  string                 `json:"operationId,omitempty"`
	ComparisonID string                 `json:"comparisonId,omitempty"`
	CaptureID    string                 `json:"captureId,omitempty"`
	CheckpointID string                 `json:"checkpointId,omitempty"`
	Name         string                 `json:"name,omitempty"`
	Candidates   []api.Candidate        `json:"candidates,omitempty"`
	Original     *api.Part              `json:"original,omitempty"`
	Alternative  *api.Part              `json:"alternative,omitempty"`
	Replaces     string                 `json:"replaces,omitempty"`
	Choice       string                 `json:"choice,omitempty"`
	Finish       bool                   `json:"finish,omitempty"`
	Letters      []string               `json:"letters,omitempty"`
	Overwrite    []string               `json:"overwrite,omitempty"`
	Beats        api.Beats              `json:"beats,omitempty"`
	DisarmOthers bool                   `json:"disarmOthers,omitempty"`
	Again        bool                   `json:"again,omitempty"`
	Cancel       bool                   `json:"cancel,omitempty"`
	Mute         *bool                  `json:"mute,omitempty"`
	Solo         *bool                  `json:"solo,omitempty"`
	Arm          *bool                  `json:"arm,omitempty"`
	VolumeDb     *api.Decibels          `json:"volumeDb,omitempty"`
	Parameters   []api.ParameterSetting `json:"parameters,omitempty"`
	Pan          *float64               `json:"pan,omitempty"`
	Sends        []api.SendSetting      `json:"sends,omitempty"`
	Letter       string                 `json:"letter,omitempty"`
	BrowserPath  []string               `json:"browserPath,omitempty"`
	Level        string                 `json:"level,omitempty"`
	Discard      string                 `json:"discard,omitempty"`
	Method       string                 `json:"method,omitempty"`
	RemoveTrack  bool                   `json:"removeTrack,omitempty"`
	Items        []string               `json:"items,omitempty"`
	From         string                 `json:"from,omitempty"`
	Since        string                 `json:"since,omitempty"`
	Dismiss      bool                   `json:"dismiss,omitempty"`
	Directory    string                 `json:"directory,omitempty"`
	Path         string                 `json:"path,omitempty"`
	State        string                 `json:"state,omitempty"`
	Loop         bool                   `json:"loop,omitempty"`
	Objective    string                 `json:"objective,omitempty"`
	NextAction   string                 `json:"nextAction,omitempty"`
	Unsettled    bool                   `json:"unsettled,omitempty"`
	Full         bool                   `json:"full,omitempty"`
	Limit        int                    `json:"limit,omitempty"`
	Cursor       string                 `json:"cursor,omitempty"`
	api.SectionInput
}

// Reply holds what the judge and the clients need of any reply.
type Reply struct {
	api.WriteReply
	Error        *api.Error            `json:"error,omitempty"`
	Operations   []api.OperationRecord `json:"operations,omitempty"`
	Comparison   *api.Comparison       `json:"comparison,omitempty"`
	Comparisons  []api.Comparison      `json:"comparisons,omitempty"`
	Capture      *api.Capture          `json:"capture,omitempty"`
	Captures     []api.Capture         `json:"captures,omitempty"`
	CheckpointID string                `json:"checkpointId,omitempty"`
	Leftovers    []api.Leftover        `json:"leftovers,omitempty"`
	Changes      []api.Change          `json:"changes,omitempty"`
	NotObserved  []api.Unobserved      `json:"notObserved,omitempty"`
	Items        []api.LostItem        `json:"items,omitempty"`
	Refused      []api.RefusedItem     `json:"refused,omitempty"`
	NextCursor   string                `json:"nextCursor,omitempty"`
}

func joined[T any](list []T, one *T) []T {
	if one == nil {
		return list
	}
	return append(slices.Clip(list), *one)
}

func (r *Reply) records() []api.OperationRecord {
	if r.Error != nil {
		return joined(nil, r.Error.Operation)
	}
	return joined(r.Operations, r.Operation)
}
