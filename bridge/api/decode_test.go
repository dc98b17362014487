package api_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/reprise-live/reprise/bridge/api"
)

func decode[In, Out any](t *testing.T, op api.Op[In, Out], args string) In {
	t.Helper()
	in, err := op.Decode(json.RawMessage(args))
	require.NoError(t, err)
	return *in.(*In)
}

func refuse(t *testing.T, op *api.Operation, args string) *api.Error {
	t.Helper()
	in, err := op.Decode(json.RawMessage(args))
	require.Error(t, err, "decoded as %+v", in)
	refusal := api.AsError(err)
	require.Equal(t, api.NotExecuted, refusal.Outcome)
	require.Contains(t, refusal.Message, refusal.Field)
	return refusal
}

func TestValuesSpelledAsStringsMeanTheSame(t *testing.T) {
	capture := decode(t, api.CaptureLiveAudio, `{"name":"808","beats":" 8.5 ","disarmOthers":"True"}`)
	require.Equal(t, api.CaptureInput{Name: "808", Beats: 8.5, DisarmOthers: true}, capture)

	adopt := decode(t, api.AdoptInstrumentComparison,
		`{"original":"{\"trackId\":\"t\",\"clipId\":\"c\"}","alternatives":"[{\"trackId\":\"u\",\"clipId\":\"d\"}]"}`)
	require.Equal(t, api.Part{TrackID: "t", ClipID: "c"}, adopt.Original)
	require.Equal(t, []api.Part{{TrackID: "u", ClipID: "d"}}, adopt.Alternatives)

	require.Equal(t, 3, decode(t, api.GetOperation, `{"limit":"3.0"}`).Limit)
	require.Equal(t, []string{"mute, solo"}, decode(t, api.ResumeSession, `{"permissions":"mute, solo"}`).Permissions)
}

func TestAClaimMayBeJustItsText(t *testing.T) {
	in := decode(t, api.SaveCheckpoint, `{"objective":"o","nextAction":"n","acceptanceCriteria":["B is heard","{\"text\":\"Saved\"}"]}`)
	require.Equal(t, []api.Claim{{Text: "B is heard"}, {Text: "Saved"}}, in.AcceptanceCriteria)
	require.Equal(t, "completed[0].text", refuse(t, api.SaveCheckpoint.Operation, `{"objective":"o","nextAction":"n","completed":[" "]}`).Field)
}

func TestNullAndNothingMeanAbsent(t *testing.T) {
	for _, args := range []string{``, ` `, `null`, `{}`, `{"operationId":null,"limit":null}`} {
		require.Zero(t, decode(t, api.GetOperation, args), args)
	}
	track := decode(t, api.SetTrack, `{"trackId":"t","mute":false,"solo":null,"name":""}`)
	require.Equal(t, api.SetTrackInput{TrackID: "t", Mute: new(false), Name: new("")}, track)
}

func TestOnlyALevelMayBeMinusInfinity(t *testing.T) {
	track := decode(t, api.SetTrack, `{"trackId":"t","volumeDb":"-inf"}`)
	require.True(t, math.IsInf(float64(*track.VolumeDb), -1))
	refusal := refuse(t, api.SetDeviceParameters.Operation, `{"deviceId":"d","parameters":[{"name":"a","value":"-inf"}]}`)
	require.Equal(t, "parameters[0].value", refusal.Field)
}

func TestTextIsKeptExactly(t *testing.T) {
	in := decode(t, api.CaptureLiveAudio, `{"name":"<b>é \ud83c\udfb9 \uFFFD`+"\uFFFD"+`</b> ","beats":1}`)
	require.Equal(t, "<b>é 🎹 \uFFFD\uFFFD</b> ", in.Name)
}

func TestARefusalNamesItsField(t *testing.T) {
	capture, prepare := api.CaptureLiveAudio.Operation, api.PrepareInstrumentComparison.Operation
	const part = `"trackId":"t","clipId":"c","name":"n"`
	nine := strings.Repeat(`{"browserPath":["a","b"]},`, 8) + `{"browserPath":["a","b"]}`
	for _, c := range []struct {
		op                *api.Operation
		args, field, says string
	}{
		{capture, `{"beats":4}`, "name", "required"},
		{capture, `{"name":null,"beats":4}`, "name", "required"},
		{capture, `{"name":" ","beats":4}`, "name", "empty"},
		{capture, `{"name":808,"beats":4}`, "name", "string"},
		{capture, `{"name":"` + strings.Repeat("é", 201) + `","beats":4}`, "name", "at most 200 characters"},
		{capture, `{"name":"a\u0000","beats":4}`, "name", "NUL"},
		{capture, "{\"name\":\"a\xff\",\"beats\":4}", "name", "UTF-8"},
		{capture, `{"name":"\\ufffd\ud800","beats":4}`, "name", "UTF-8"},
		{capture, `{"name":"a","name":"b","beats":4}`, "name", "twice"},
		{capture, `{"name":"a","beats":0}`, "beats", "above 0"},
		{capture, `{"name":"a","beats":256.5}`, "beats", "at most 256"},
		{capture, `{"name":"a","beats":1e999}`, "beats", "finite"},
		{capture, `{"name":"a","beats":"NaN"}`, "beats", "finite"},
		{capture, `{"name":"a","beats":"0x1p2"}`, "beats", "finite"},
		{capture, `{"name":"a","beats":"4 bars"}`, "beats", "number"},
		{capture, `{"name":"a","beats":true}`, "beats", "number"},
		{capture, `{"name":"a","beats":4,"disarmOthers":1}`, "disarmOthers", "true or false"},
		{capture, `[]`, "arguments", "object"},
		{capture, `{} {}`, "arguments", "nothing after"},
		{capture, `{"name":`, "name", "valid JSON"},
		{capture, `{"Name":"a"}`, "Name", "did you mean name?"},
		{capture, `{"beats":-1,"disarm_others":true}`, "disarm_others", "did you mean disarmOthers?"},
		{capture, `{"colour":null}`, "colour", "the arguments are name, beats"},
		{capture, `{"\u001b[2J":1}`, `\x1b[2J`, "not an argument"},
		{prepare, `{"candidates":[{"browserPth":[]}]}`, "candidates[0].browserPth", "did you mean browserPath?"},
		{prepare, `{"candidates":"[{\"uri\":1}]"}`, "candidates[0].uri", "not an argument"},
		{prepare, `{` + part + `,"candidates":[{"parameters":[{"name":"n"}]}]}`, "candidates[0].parameters[0].device", "required"},
		{prepare, `{` + part + `,"candidates":[null]}`, "candidates[0]", "object"},
		{prepare, `{` + part + `,"candidates":[{"browserPath":"Sounds/Bass"}]}`, "candidates[0].browserPath", "at least 2 items"},
		{prepare, `{` + part + `,"candidates":[` + nine + `]}`, "candidates", "at most 8 items"},
		{api.DiscardCandidates.Operation, `{"comparisonId":"c","letters":[]}`, "letters", "empty"},
		{api.SetTrack.Operation, `{"trackId":"t","monitoring":"on"}`, "monitoring", "one of in, auto, off"},
		{api.SetTrack.Operation, `{"trackId":"t","volume":0}`, "volume", "did you mean volumeDb?"},
		{api.GetOperation.Operation, `{"limit":1.5}`, "limit", "whole"},
		{api.UseLive.Operation, `{"pid":1e30}`, "pid", "whole"},
		{api.GetLiveState.Operation, `{"all":true}`, "all", "takes none"},
	} {
		t.Run(c.field+" "+c.says, func(t *testing.T) {
			refusal := refuse(t, c.op, c.args)
			require.Equal(t, api.CodeInvalidArgument, refusal.Code)
			require.Equal(t, c.field, refusal.Field)
			require.Contains(t, refusal.Message, c.says)
		})
	}
}

func TestPastALimitIsLimitExceeded(t *testing.T) {
	for name, args := range map[string]string{
		"size":    `{"objective":"` + strings.Repeat("a", api.MaxRequestBytes) + `"}`,
		"text":    `{"objective":"` + strings.Repeat("a", api.MaxTextLength+1) + `"}`,
		"list":    `{"risks":[` + strings.Repeat(`"a",`, api.MaxListItems) + `"a"]}`,
		"nesting": `{"risks":` + strings.Repeat("[", 100_000),
		"spelled": `{"risks":"` + strings.Repeat("[", api.MaxNesting+1) + `"}`,
	} {
		require.Equal(t, api.CodeLimitExceeded, refuse(t, api.SaveCheckpoint.Operation, args).Code, name)
	}
}

// FuzzDecode holds that any input is refused by field in printable words, or
// decodes to a value that means the same when it is sent again.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"name":"Take","beats":"4","disarmOthers":"true"}`,
		`{"trackId":"t","clipId":"c","name":"n","candidates":"[{\"browserPath\":[\"Sounds\",\"Bass\"]}]"}`,
		`{"objective":"o","nextAction":"n","acceptanceCriteria":[{"text":"t","evidence":"op"}]}`,
		`{"trackId":"t","volumeDb":"-inf","name":"\ud800"}`,
		`{"limit":1e2,"limit":null}`, `[[[[`, "{\"\xff\":1}",
	} {
		f.Add([]byte(seed))
	}
	operations := api.Catalogue()
	f.Fuzz(func(t *testing.T, args []byte) {
		for _, op := range operations {
			in, err := op.Decode(args)
			if err != nil {
				refusal := api.AsError(err)
				require.Contains(t, []api.Code{api.CodeInvalidArgument, api.CodeLimitExceeded}, refusal.Code)
				require.NotEmpty(t, refusal.Field)
				require.True(t, utf8.ValidString(refusal.Message))
				require.False(t, strings.ContainsFunc(refusal.Message, unicode.IsControl), "%q", refusal.Message)
				continue
			}
			sent, err := json.Marshal(in)
			require.NoError(t, err)
			again, err := op.Decode(sent)
			require.NoError(t, err, "%s %s", op.Name, sent)
			resent, err := json.Marshal(again)
			require.NoError(t, err)
			require.Equal(t, string(sent), string(resent))
		}
	})
}

func ExampleOperation_Decode() {
	_, err := api.GetTrack.Decode(json.RawMessage(`{"track_id": "t1"}`))
	fmt.Println(err)
	// Output: track_id is not an argument; did you mean trackId?
}
