"""The closed list of verbs. Nothing else in the script changes the Set, except a lease putting back."""

import contextlib
from typing import Any, Callable, Dict, Iterable, Iterator

import Live

from . import copying, devices, facts, loading, material, takes
from .focus import Focus, reveal, select, would_not_arm
from .objects import alive, index_in
from .scope import Scope, Unchanged
from .transport import TRANSPORT
from .values import Json, describe

NO_QUANTIZATION = 0
STARTERS = ("start_playing", "fire", "fire_scene", "record")  # the verbs that start the transport
ARMS = ("arm", "implicit_arm")


def _set(scope: Scope, step: Json) -> None:
    scope.find(step["of"])
    of, fact, value = scope.id(step["of"]), step["fact"], step["value"]
    before = facts.read(scope.objects, of, fact)
    if before != value:
        try:
            facts.write(scope.objects, of, fact, value)
        except Exception as error:
            if facts.read(scope.objects, of, fact) == before:
                raise Unchanged(f"Live refused to set {fact}: {describe(error)}") from error
            raise
        # Live ignores arming on some tracks, and the steps that follow a leased arm record on whatever is armed.
        if fact in ARMS and step.get("lease") and facts.read(scope.objects, of, fact) == before:
            raise Unchanged(would_not_arm(scope.find(of), value))
    scope.replaced = before
    scope.leases.wrote(step.get("lease"), of, fact, before, value)


def _add_track(scope: Scope, step: Json, add: Callable[[], Any]) -> None:
    """Finds the new track by comparing the lists, and tags it before anything else can fail."""
    before = {each._live_ptr for each in scope.song.tracks}
    try:
        add()
    except Exception as error:
        if {each._live_ptr for each in scope.song.tracks} == before:
            code = "full" if isinstance(error, Live.Base.LimitationError) else "refused"
            raise Unchanged("Live refused to add a track: " + describe(error), code) from error
        raise
    added = [each for each in scope.song.tracks if each._live_ptr not in before]
    if not added:
        raise Unchanged("Live added no track")
    scope.bound[step["as"]] = scope.objects.id("track", added[0])
    added[0].set_data(facts.TAG_KEY, step["tag"])
    scope.leases.added_to(added[0])


def _index(scope: Scope, step: Json) -> int:
    at = index_in(scope.song.tracks, scope.find(step["of"]))
    if at < 0:
        raise Unchanged("returns and the main track cannot be copied or deleted")
    return at


def _duplicate_track(scope: Scope, step: Json) -> None:
    at = _index(scope, step)
    _add_track(scope, step, lambda: scope.song.duplicate_track(at))
    devices.copied(scope.find(step["of"]), scope.find(step["as"]))


def _new_place(scope: Scope, step: Json) -> int:
    """Just after the track that the step names, or else at the end."""
    return index_in(scope.song.tracks, scope.find(step["from"])) + 1 if "from" in step else -1


def _create_audio_track(scope: Scope, step: Json) -> None:
    at = _new_place(scope, step)
    _add_track(scope, step, lambda: scope.song.create_audio_track(at))


def _create_midi_track(scope: Scope, step: Json) -> None:
    at = _new_place(scope, step)
    _add_track(scope, step, lambda: scope.song.create_midi_track(at))


def _create_clip(scope: Scope, step: Json) -> None:
    slot = scope.find(step["of"]).clip_slots[0]
    if slot.has_clip:
        raise Unchanged("the track's first slot is not empty")
    slot.create_clip(float(len(step["pitches"])))
    slot.clip.add_new_notes(
        tuple(
            Live.Clip.MidiNoteSpecification(pitch=int(pitch), start_time=float(beat), duration=1.0)
            for beat, pitch in enumerate(step["pitches"])
        )
    )


def _select_track(scope: Scope, step: Json) -> None:
    track = scope.find(step["of"])
    reveal(track)
    scope.song.view.selected_track = track


@contextlib.contextmanager
def _deleting(target: Any) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if alive(target):
            raise Unchanged("Live refused to delete it: " + describe(error)) from error
        raise


def _delete_track(scope: Scope, step: Json) -> None:
    track, at = scope.find(step["of"]), _index(scope, step)
    if track.is_grouped and sum(each.group_track == track.group_track for each in scope.song.tracks) == 1:
        raise Unchanged("the track is the only one in its group, which Live would delete with it")
    # Live selects a neighbour in its place, and may move the arm there. A moment's disarming could end a take.
    focus, main = Focus(scope.song), scope.song.master_track
    if scope.song.view.selected_track == track and takes.recording(scope.song):
        select(scope.song, main)
    try:
        with _deleting(track):
            scope.song.delete_track(at)
    finally:
        focus.put_back([main])


def _delete_device(scope: Scope, step: Json) -> None:
    device = scope.find(step["of"])
    with _deleting(device):
        device.canonical_parent.delete_device(index_in(device.canonical_parent.devices, device))


def _copy_notes(scope: Scope, step: Json) -> None:
    source, target = scope.find(step["from"]), scope.find(step["of"])
    copying.copy_notes(source, target)
    copying.copy_timing(source, target)


def _copy_clip(scope: Scope, step: Json) -> None:
    source, track = scope.find(step["from"]), scope.find(step["of"])
    if not copying.has_room(track, source):
        raise Unchanged("another clip is in its place")
    copying.copy_clip(scope.song, source, track)


def _delete_clip(scope: Scope, step: Json) -> None:
    clip = scope.find(step["of"])
    with _deleting(clip):
        if clip.is_arrangement_clip:
            clip.canonical_parent.delete_clip(clip)
        else:
            clip.canonical_parent.delete_clip()


def _re_enable(scope: Scope, step: Json) -> None:
    owner, (name, _, argument) = scope.find(step["of"]), step["fact"].partition(":")
    if name == "parameter":
        control = devices.named(owner, argument)
    elif name == "mute":
        control = owner.mixer_device.track_activator
    else:
        control = facts.mixer_control(scope.objects, owner, step["fact"])
    if control is None:
        raise Unchanged("the device no longer has that parameter")
    # The Song's function of this name would discard the producer's own overrides too.
    control.re_enable_automation()


def _fire(scope: Scope, step: Json) -> None:
    slot = scope.find(step["of"]).canonical_parent
    if "quantization" in step:
        slot.fire(launch_quantization=int(step["quantization"]))
    else:
        slot.fire()


def _fire_scene(scope: Scope, step: Json) -> None:
    scene = scope.find(step["of"])
    scene.fire(can_select_scene_on_launch=False)
    # A preference that no script can read makes an armed track's empty slot record. A stop takes that launch's place.
    for slot in scene.clip_slots:
        if not slot.has_clip and slot.has_stop_button and takes.armed(slot.canonical_parent):
            slot.stop()


def _record(scope: Scope, step: Json) -> None:
    slot = scope.find(step["of"]).clip_slots[0]
    if slot.has_clip:
        raise Unchanged("the track's first slot is not empty")
    slot.fire(record_length=float(step["beats"]), launch_quantization=int(step.get("quantization", NO_QUANTIZATION)))


def _stop_clip(scope: Scope, step: Json) -> None:
    # Only the track can stop a clip without waiting for the bar, so first see that it is this clip.
    clip = scope.find(step["of"])
    if clip.is_playing or clip.is_triggered:
        clip.canonical_parent.canonical_parent.stop_all_clips(False)


def _stop_take(scope: Scope, step: Json) -> None:
    track = scope.find(step["of"])
    if takes.active(track):
        track.stop_all_clips(False)


VERBS: Dict[str, Callable[[Scope, Json], None]] = {
    "set": _set,
    "duplicate_track": _duplicate_track,
    "create_audio_track": _create_audio_track,
    "create_midi_track": _create_midi_track,
    "create_clip": _create_clip,
    "make_clip": material.make_clip,
    "add_notes": material.add_notes,
    "insert_scene": material.insert_scene,
    "select_track": _select_track,
    "delete_track": _delete_track,
    "end_hot_swap": loading.end_hot_swap,
    "load_item": loading.load_item,
    "load_effect": loading.load_effect,
    "delete_device": _delete_device,
    "copy_clip": _copy_clip,
    "delete_clip": _delete_clip,
    "re_enable": _re_enable,
    "copy_notes": _copy_notes,
    "copy_position": lambda scope, step: copying.copy_position(scope.find(step["from"]), scope.find(step["of"])),
    "fire": _fire,
    "fire_scene": _fire_scene,
    "record": _record,
    "stop_clip": _stop_clip,
    "stop_take": _stop_take,
    "start_playing": lambda scope, _: scope.song.start_playing(),
    "stop_playing": lambda scope, _: TRANSPORT.stop(scope.song),
    "end_lease": lambda scope, step: scope.leases.end(step["lease"], step["reason"]),
}


def validate(steps: Iterable[Json]) -> None:
    for step in steps:
        if step["verb"] not in VERBS:
            raise ValueError("unknown verb " + str(step["verb"]))


def run(scope: Scope, step: Json) -> None:
    """Runs a step, unless one of its own conditions does not hold."""
    scope.replaced = None
    if all(facts.holds(scope.objects, dict(each, of=scope.id(each["of"]))) for each in step.get("if", ())):
        VERBS[step["verb"]](scope, step)
        if step["verb"] in STARTERS:
            TRANSPORT.starting()
