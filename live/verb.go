package live

// Verb is one of the closed list of things that a step can do. It is a struct so that no other package can spell one.
type Verb struct{ name string }

// The verbs. To add one, add its line here, its constructor in step.go and its function in steps.py.
var (
	VerbSet              = declareVerb("set", verbTraits{})
	VerbDuplicateTrack   = declareVerb("duplicate_track", verbTraits{makesTrack: true})
	VerbCreateAudioTrack = declareVerb("create_audio_track", verbTraits{makesTrack: true})
	VerbCreateMIDITrack  = declareVerb("create_midi_track", verbTraits{makesTrack: true})
	VerbCreateClip       = declareVerb("create_clip", verbTraits{rewrites: FactClips})
	VerbSelectTrack      = declareVerb("select_track", verbTraits{})
	VerbDeleteTrack      = declareVerb("delete_track", verbTraits{})
	VerbEndHotSwap       = declareVerb("end_hot_swap", verbTraits{})
	VerbLoadItem         = declareVerb("load_item", verbTraits{rewrites: FactDevices})
	VerbLoadEffect       = declareVerb("load_effect", verbTraits{rewrites: FactDevices})
	VerbCopyClip         = declareVerb("copy_clip", verbTraits{rewrites: FactClips})
	VerbDeleteClip       = declareVerb("delete_clip", verbTraits{rewrites: FactClips})
	VerbReEnableMute     = declareVerb("re_enable_mute", verbTraits{})
	VerbDeleteDevice     = declareVerb("delete_device", verbTraits{rewrites: FactDevices})
	VerbCopyNotes        = declareVerb("copy_notes", verbTraits{rewrites: FactClips})
	VerbCopyPosition     = declareVerb("copy_position", verbTraits{})
	VerbFire             = declareVerb("fire", verbTraits{})
	VerbRecord           = declareVerb("record", verbTraits{})
	VerbStopClip         = declareVerb("stop_clip", verbTraits{})
	VerbStopTake         = declareVerb("stop_take", verbTraits{})
	VerbStartPlaying     = declareVerb("start_playing", verbTraits{})
	VerbStopPlaying      = declareVerb("stop_playing", verbTraits{})
	VerbEndLease         = declareVerb("end_lease", verbTraits{})
)

// verbTraits is what is known of a verb.
type verbTraits struct {
	// makesTrack is true if it adds a track, which has the step's Tag and is called by its As.
	makesTrack bool
	// rewrites is the digest of a track that it changes to something that its arguments do not spell out.
	rewrites Property
}

var verbs = map[Verb]verbTraits{}

func declareVerb(name string, traits verbTraits) Verb {
	verbs[Verb{name}] = traits
	return Verb{name}
}

// String returns the verb as the script spells it.
func (v Verb) String() string { return v.name }

// MarshalText implements encoding.TextMarshaler.
func (v Verb) MarshalText() ([]byte, error) { return []byte(v.name), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It takes any name, as the journal outlives the list.
func (v *Verb) UnmarshalText(text []byte) error {
	v.name = string(text)
	return nil
}
