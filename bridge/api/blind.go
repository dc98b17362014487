package api

import "time"

// StartBlindTest begins a blind test on a comparison's takes.
var StartBlindTest = declare[StartBlindTestInput, BlindTestReply](Operation{
	Name: "start_blind_test", Title: "Start a blind test", Writes: true, Surfaces: forPeople,
	Description: "Start a blind test on a comparison's level-matched takes. The number of trials is fixed now, and the score stays hidden until the end.",
})

// GetBlindTest reads the trial to play next, or the result.
var GetBlindTest = declare[GetBlindTestInput, BlindTestReply](Operation{
	Name: "get_blind_test", Title: "Read a blind test", Surfaces: forPeople,
	Description: "A blind test by its id, or else the newest running one: its current trial, or its result. blindTest is null when there is none.",
})

// VoteBlindTest answers one trial.
var VoteBlindTest = declare[VoteBlindTestInput, BlindTestReply](Operation{
	Name: "vote_blind_test", Title: "Vote in a blind test", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "Answer one trial. A vote sent twice counts once.",
})

// AbandonBlindTest ends a test with no result.
var AbandonBlindTest = declare[AbandonBlindTestInput, BlindTestReply](Operation{
	Name: "abandon_blind_test", Title: "Abandon a blind test", Writes: true, Idempotent: true, Surfaces: forPeople,
	Description: "End a blind test early. It has no result, and its score is never shown.",
})

// StartBlindTestInput fixes the terms of a test.
type StartBlindTestInput struct {
	ComparisonID string   `json:"comparisonId" rule:"required"`
	Mode         string   `json:"mode,omitempty" enum:"preference,abx" doc:"Default preference"`
	Letters      []string `json:"letters,omitempty" rule:"min=2" doc:"Default every side that is not rejected; exactly two for abx"`
	Trials       int      `json:"trials,omitempty" rule:"min=1,max=100"`
}

// GetBlindTestInput names a test, or narrows the search for a running one.
type GetBlindTestInput struct {
	BlindTestID  string `json:"blindTestId,omitempty"`
	ComparisonID string `json:"comparisonId,omitempty"`
}

// VoteBlindTestInput is the answer to one trial.
type VoteBlindTestInput struct {
	BlindTestID string `json:"blindTestId" rule:"required"`
	Trial       int    `json:"trial" rule:"required,min=1" doc:"The number of the trial being answered"`
	Choice      string `json:"choice" rule:"required" doc:"A sample's label, or none for no preference; in abx, the label that X is"`
}

// AbandonBlindTestInput names a running test.
type AbandonBlindTestInput struct {
	BlindTestID string `json:"blindTestId" rule:"required"`
}

// BlindTestReply holds one test.
type BlindTestReply struct {
	BlindTest *BlindTest `json:"blindTest"`
}

// BlindTest shows nothing of its shuffle or its score while it runs.
type BlindTest struct {
	BlindTestID  string   `json:"blindTestId"`
	ComparisonID string   `json:"comparisonId"`
	Mode         string   `json:"mode" enum:"preference,abx"`
	Status       string   `json:"status" enum:"running,finished,abandoned"`
	Letters      []string `json:"letters"`
	Trials       int      `json:"trials"`
	// CanConvince is false if no score in so few trials could be good evidence.
	CanConvince bool         `json:"canConvince"`
	Trial       *BlindTrial  `json:"trial"`
	Result      *BlindResult `json:"result"`
	StartedAt   time.Time    `json:"startedAt"`
}

// BlindTrial is one question. Number counts from 1.
type BlindTrial struct {
	Number  int           `json:"number"`
	Samples []BlindSample `json:"samples"`
}

// BlindSample is a take under a label and an id that mean nothing outside its trial.
type BlindSample struct {
	Label   string `json:"label"`
	AudioID string `json:"audioId"`
}

// BlindResult is the score of a finished test.
type BlindResult struct {
	BlindTestID string   `json:"blindTestId"`
	Mode        string   `json:"mode" enum:"preference,abx"`
	Letters     []string `json:"letters"`
	// Sounds names, by letter, what was heard. A side may have been given another sound since.
	Sounds map[string]string `json:"sounds"`
	Trials int               `json:"trials"`
	// Votes, NoPreference and Preferred are for a preference test; Correct is for ABX.
	Votes        map[string]int `json:"votes"`
	NoPreference int            `json:"noPreference"`
	Preferred    *string        `json:"preferred"`
	Correct      *int           `json:"correct"`
	// Probability is the exact chance of a score this strong from guessing.
	Probability float64   `json:"probability"`
	Summary     string    `json:"summary"`
	FinishedAt  time.Time `json:"finishedAt"`
}
