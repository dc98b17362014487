package als

import (
	"slices"
	"strings"
)

// role is what an element or an attribute means for a comparison.
type role uint8

const (
	// content is compared.
	content role = iota
	// noise changes without an edit. It is not compared unless it is a parameter: Beat Repeat has one called Grid.
	noise
	// bulk is noise that nothing reads, so it is not even kept.
	bulk
)

// nameList is a set of names, in which * stands for any letters, once or at both ends.
type nameList struct {
	exact    map[string]bool
	patterns [][]string
}

func anyOf(names string) nameList {
	list := nameList{exact: map[string]bool{}}
	for name := range strings.FieldsSeq(names) {
		if strings.Contains(name, "*") {
			list.patterns = append(list.patterns, strings.Split(name, "*"))
		} else {
			list.exact[name] = true
		}
	}
	return list
}

func (l nameList) has(name string) bool {
	return l.exact[name] || slices.ContainsFunc(l.patterns, func(parts []string) bool {
		return strings.HasPrefix(name, parts[0]) && strings.HasSuffix(name, parts[len(parts)-1]) && strings.Contains(name, parts[1])
	})
}

// A frozen track's FreezeSequencer holds only what Live rendered from the rest.
var bulkNames = anyOf(`
	LomId LomIdView *ListWrapper LockEnvelope Pointee SourceContext LastPresetRef PresetRef SearchHint
	AutomationLanes ClipEnvelopeChooserViewState AutomationTransformViewState ScrollerTimePreserver TimeSelection
	LastSelected* IsContentSelected* ViewState* NoteEditorFold* FreezeSequencer PreHearTrack NoteAlgorithms`)

var noiseNames = anyOf(
	// Numbering.
	`Id *LomId *IdGenerator TakeId AutomationTarget *ModulationTarget ControllerTargets.* ReWire*TargetId
	OverwriteProtectionNumber ParameterIdFlankBool LockId LockSeal RoundRobinRandomSeed ` +
		// Where files were.
		`LastModDate SampleUsageHint SamplesToAutoWarp LastPresetFolder ` +
		// The view.
		`IsSelected Selected* Selection Grid ExpressionGrid TrackUnfolded IsFolded *IsExpanded AreTakeLanesFolded
	Are*Visible Is*Visible ZoneEditorVisible VisibleDisplay Show* ShouldShowPresetName *ViewMode ViewSettings ViewData
	*ScrollPos* *RelativePosition WinPosX WinPosY AxisX AxisY *DisplayMode VisualizationMode CurrentOverlay CurrentTab
	EditMode IsAutoSelectEnabled IsHighlightedInSessionView SessionViewBranchWidth BranchesSplitterProportion
	ViewsToRestoreWhenUnfolding SoloActivatedInSessionMixer AutoColored AutoColorScheme NumVisibleMacroControls
	*SpellingPreference PreferFlatRootNote MidiFold* MidiPrelisten MidiTargetPrefers* EnvelopeModePreferred
	VelocityDetail TempoAutomationView* LockedScripts IsContentOpen Height ` +
		// Derived from the rest, or passing.
		`EffectiveName MemorizedFirstClipName UpperDisplayString LowerDisplayString SavedPlayingSlot SavedPlayingOffset
	Recorder Need*Refreeze PostProcessFreezeClips FreezeStart FreezeEnd HiddenLoopStart HiddenLoopEnd MarkersGenerated
	ClipFadesAreInitialized`)

// songView is what a Set stores beside its tracks about the window, the transport and the next colour to hand out.
var songView = anyOf(`
	Transport SongMasterValues SequencerNavigator ChooserBar *Splitter* ExpressionLanes ContentLanes DetailClipKeyMidis
	HighlightedTrackIndex AutomationMode SnapAutomationToGrid ArrangementOverdub AutoQuantisation SmpteFormat InKey
	ColorSequenceIndex AutoColorPicker* MultiClip* VideoWindowRect TrackHeaderWidth *Waveform* Should*Visible
	SoloOrPflSavedValue ScaleInformation`)

func roleOf(name string) role {
	switch {
	case bulkNames.has(name):
		return bulk
	case noiseNames.has(name):
		return noise
	}
	return content
}
