package live

// Verb is one of the closed list of things that a step can do. It is a struct so that no other package can spell one.
type Verb struct{ name string }

// The verbs. To add one, add its line here, its constructor in step.go and its function in steps.py.
var (
	VerbSet              = declareVerb("set", verbTraits{})
	VerbDuplicateTrack   = declareVerb("duplicate_track", verbTraits{makesTrack: true, what: "track", result: "added"})
	VerbCreateAudioTrack = declareVerb("create_audio_track", verbTraits{makesTrack: true, what: "track", result: "added"})
	VerbCreateMIDITrack  = declareVerb("create_midi_track", verbTraits{makesTrack: true, what: "track", result: "added"})
	VerbCreateClip       = declareVerb("create_clip", verbTraits{rewrites: FactClips, what: "clip", result: "added"})
	VerbMakeClip         = declareVerb("make_clip", verbTraits{rewrites: FactClips, what: "clip", result: "added"})
	VerbAddNotes         = declareVerb("add_notes", verbTraits{rewrites: FactClips})
	VerbInsertScene      = declareVerb("insert_scene", verbTraits{what: "scene", result: "added"})
	VerbSelectTrack      = declareVerb("select_track", verbTraits{})
	VerbDeleteTrack      = declareVerb("delete_track", verbTraits{deletes: true, what: "track", result: "deleted"})
	VerbEndHotSwap       = declareVerb("end_hot_swap", verbTraits{})
	VerbLoadItem         = declareVerb("load_item", verbTraits{rewrites: FactDevices, what: "device", result: "loaded"})
	VerbLoadEffect       = declareVerb("load_effect", verbTraits{rewrites: FactDevices, what: "effect", result: "added"})
	VerbCopyClip         = declareVerb("copy_clip", verbTraits{rewrites: FactClips, what: "clip", result: "copied"})
	VerbDeleteClip       = declareVerb("delete_clip", verbTraits{rewrites: FactClips, what: "clip", result: "deleted"})
	VerbReEnable         = declareVerb("re_enable", verbTraits{})
	VerbDeleteDevice     = declareVerb("delete_device", verbTraits{rewrites: FactDevices, deletes: true, what: "device", result: "deleted"})
	VerbCopyNotes        = declareVerb("copy_notes", verbTraits{rewrites: FactClips, what: "notes", result: "replaced"})
	VerbCopyPosition     = declareVerb("copy_position", verbTraits{})
	VerbFire             = declareVerb("fire", verbTraits{switches: &playback{FactLaunched, true}})
	VerbFireScene        = declareVerb("fire_scene", verbTraits{})
	VerbRecord           = declareVerb("record", verbTraits{what: "clip", result: "recorded"})
	VerbStopClip         = declareVerb("stop_clip", verbTraits{switches: &playback{FactLaunched, false}})
	VerbStopTake         = declareVerb("stop_take", verbTraits{})
	VerbStartPlaying     = declareVerb("start_playing", verbTraits{switches: &playback{FactPlaying, true}})
	VerbStopPlaying      = declareVerb("stop_playing", verbTraits{switches: &playback{FactPlaying, false}})
	VerbEndLease         = declareVerb("end_lease", verbTraits{})
)

// verbTraits is what is known of a verb.
type verbTraits struct {
	// makesTrack is true if it adds a track, which has the step's Tag and is called by its As.
	makesTrack bool
	// rewrites is the digest of a track that it changes to something that its arguments do not spell out.
	rewrites Property
	// deletes is true if the step's Of is gone afterwards.
	deletes bool
	// switches is what it starts or stops.
	switches *playback
	// what and result word it in an operation's changes. A verb with none changes nothing that a Set keeps.
	what, result string
}

// playback is a fact that a verb switches on or off.
type playback struct {
	fact Property
	on   bool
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
