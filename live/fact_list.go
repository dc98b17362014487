package live

// This file is the closed list of facts. To add one, add its line here and its reader, and any setter, in facts.py.

// Facts that several kinds of object have.
var (
	FactExists         = declareFact("exists", factTraits{read: ofTrack | ofClip | ofDevice})
	FactTag            = declareFact("tag", factTraits{read: ofSong | ofTrack, set: ofSong | ofTrack, own: true})
	FactName           = declareFact("name", factTraits{read: ofTrack | ofClip | ofDevice, set: ofTrack | ofClip | ofDevice, what: "name"})
	FactTrack          = declareFact("track", factTraits{read: ofClip | ofDevice})
	FactContent        = declareFact("content", factTraits{read: ofClip | ofDevice})
	FactPlaying        = declareFact("playing", factTraits{read: ofSong | ofClip})
	FactPosition       = declareFact("position", factTraits{read: ofSong | ofClip, set: ofSong, passing: true})
	FactRecording      = declareFact("recording", factTraits{read: ofSong | ofTrack})
	FactBackToArranger = declareFact("back_to_arranger", factTraits{read: ofSong | ofTrack, set: ofSong | ofTrack, later: true})
)

// Facts about the song.
var (
	FactPath              = declareFact("path", factTraits{read: ofSong})
	FactRecordsAutomation = declareFact("records_automation", factTraits{read: ofSong})
	FactTempo             = declareFact("tempo", factTraits{read: ofSong, set: ofSong, what: "tempo", automatable: true})
	FactSceneCount        = declareFact("scene_count", factTraits{read: ofSong})
	FactBetween           = declareFact("between", factTraits{read: ofSong}) // With "FROM,TO" in beats
	FactStartTime         = declareFact("start_time", factTraits{read: ofSong, set: ofSong, passing: true, what: "start marker"})
	FactLoop              = declareFact("loop", factTraits{read: ofSong, set: ofSong, saved: true, later: true, what: "loop"})
	FactLoopStart         = declareFact("loop_start", factTraits{read: ofSong, set: ofSong, saved: true, what: "loop start"})
	FactLoopLength        = declareFact("loop_length", factTraits{read: ofSong, set: ofSong, saved: true, what: "loop length"})
	FactTrackCount        = declareFact("track_count", factTraits{read: ofSong})
	FactSending           = declareFact("sending", factTraits{read: ofSong})
	FactSceneTriggered    = declareFact("scene_triggered", factTraits{read: ofSong})
	FactInUseBesides      = declareFact("in_use_besides", factTraits{read: ofSong}) // With "TRACK=SLOT,..."
	FactSelectedTrack     = declareFact("selected_track", factTraits{read: ofSong})
	FactArmed             = declareFact("armed", factTraits{read: ofSong})
	FactSoloed            = declareFact("soloed", factTraits{read: ofSong})
	FactPulse             = declareFact("pulse", factTraits{read: ofSong})
	FactRemains           = declareFact("remains", factTraits{read: ofSong})           // With "TRACK,..."
	FactTagged            = declareFact("tagged", factTraits{read: ofSong, own: true}) // With a tag
)

// Facts about a track.
var (
	FactIndex           = declareFact("index", factTraits{read: ofTrack})
	FactBareName        = declareFact("bare_name", factTraits{read: ofTrack})
	FactMute            = declareFact("mute", factTraits{read: ofTrack, set: ofTrack, saved: true, what: "mute", automatable: true})
	FactSolo            = declareFact("solo", factTraits{read: ofTrack, set: ofTrack, saved: true, what: "solo"})
	FactMutedViaSolo    = declareFact("muted_via_solo", factTraits{read: ofTrack})
	FactArm             = declareFact("arm", factTraits{read: ofTrack, set: ofTrack, saved: true, what: "arm"})
	FactImplicitArm     = declareFact("implicit_arm", factTraits{read: ofTrack, set: ofTrack, what: "implicit arm"})
	FactMonitoring      = declareFact("monitoring", factTraits{read: ofTrack, set: ofTrack, saved: true, what: "monitoring", show: showMonitoring})
	FactFrozen          = declareFact("frozen", factTraits{read: ofTrack})
	FactVolume          = declareFact("volume", factTraits{read: ofTrack, set: ofTrack, saved: true, what: "volume", show: showVolume, automatable: true})
	FactVolumeDisplay   = declareFact("volume_display", factTraits{read: ofTrack})
	FactMuteAutomated   = declareFact("mute_automated", factTraits{read: ofTrack})
	FactVolumeAutomated = declareFact("volume_automated", factTraits{read: ofTrack})
	FactPan             = declareFact("pan", factTraits{read: ofTrack, set: ofTrack, saved: true, what: "pan", show: ShowPan, automatable: true})
	FactPanAutomated    = declareFact("pan_automated", factTraits{read: ofTrack})
	FactSend            = declareFact("send", factTraits{read: ofTrack, set: ofTrack, what: "send", show: showSend, automatable: true}) // With the return's id
	FactSendAutomated   = declareFact("send_automated", factTraits{read: ofTrack})                                                      // With the return's id
	FactInput           = declareFact("input", factTraits{read: ofTrack, set: ofTrack, what: "input"})
	FactSource          = declareFact("source", factTraits{read: ofTrack, set: ofTrack})        // The track that is its input
	FactInputChannel    = declareFact("input_channel", factTraits{read: ofTrack, set: ofTrack}) // Only PostFX can be set
	FactCanListenTo     = declareFact("can_listen_to", factTraits{read: ofTrack})               // With a track
	FactSounding        = declareFact("sounding", factTraits{read: ofTrack})                    // True, or else null
	FactTakeStart       = declareFact("take_start", factTraits{read: ofTrack})
	FactCanResample     = declareFact("can_resample", factTraits{read: ofTrack})
	FactPlayingSlot     = declareFact("playing_slot", factTraits{read: ofTrack})
	FactFiredSlot       = declareFact("fired_slot", factTraits{read: ofTrack})
	FactOthersRecording = declareFact("others_recording", factTraits{read: ofTrack}) // With "TRACK,..." to leave out
	FactTake            = declareFact("take", factTraits{read: ofTrack})
	FactTakeProgress    = declareFact("take_progress", factTraits{read: ofTrack})
	FactTakeActive      = declareFact("take_active", factTraits{read: ofTrack})
	FactCutByScene      = declareFact("cut_by_scene", factTraits{read: ofTrack}) // With the take's length in beats
	FactTakeBegun       = declareFact("take_begun", factTraits{read: ofTrack})
	FactClipCount       = declareFact("clip_count", factTraits{read: ofTrack})
	FactDeviceCount     = declareFact("device_count", factTraits{read: ofTrack})
	FactIDs             = declareFact("ids", factTraits{read: ofTrack})
	FactScratch         = declareFact("scratch", factTraits{read: ofTrack, set: ofTrack}) // A text that only the self-test stores
	FactPointer         = declareFact("pointer", factTraits{read: ofTrack})
	FactNoteIDs         = declareFact("note_ids", factTraits{read: ofTrack})
	FactClips           = declareFact("clips", factTraits{read: ofTrack})
	FactDevices         = declareFact("devices", factTraits{read: ofTrack})
	FactEnvelopes       = declareFact("envelopes", factTraits{read: ofTrack})
	FactInstrument      = declareFact("instrument", factTraits{read: ofTrack})
	FactMixer           = declareFact("mixer", factTraits{read: ofTrack})
)

// Facts about a clip.
var (
	FactLaunched     = declareFact("launched", factTraits{read: ofClip})
	FactLaunchedLast = declareFact("launched_last", factTraits{read: ofClip})
	FactToggles      = declareFact("toggles", factTraits{read: ofClip})
	FactPlace        = declareFact("place", factTraits{read: ofClip})
	FactNotes        = declareFact("notes", factTraits{read: ofClip})
	FactTiming       = declareFact("timing", factTraits{read: ofClip})
)

// Facts about a device.
var (
	FactParameter          = declareFact("parameter", factTraits{read: ofDevice, set: ofDevice, what: "parameter", automatable: true}) // With the parameter's name
	FactParameterAutomated = declareFact("parameter_automated", factTraits{read: ofDevice})                                            // With the parameter's name
)
