// Making a variant of a pad: the same sound with devices off, knobs turned or an effect added.

/** @import { Comparison, Device, Parameter, RecipeSetting, Side } from "../../api" */
import { call } from "../daemon/link.js";
import { Reading } from "../daemon/reading.js";
import { button, card, choiceField, option, textField, unread } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { propose } from "../ui/plan.js";
import { dotted } from "../ui/words.js";
import { backToPads } from "./add.js";
import { pickedSounds, soundsView, withPickedSounds } from "./sounds.js";

/** @param {string} trackId */
async function readDevices(trackId) {
  const { devices } = await call("get_track", { trackId });
  return Promise.all(devices.map(({ deviceId }) => call("get_device", { deviceId })));
}

/** @param {string} trackId */
const blank = (trackId) => ({
  trackId,
  devices: new Reading(() => readDevices(trackId), 0),
  name: "",
  /** @type {Set<string>} */
  off: new Set(),
  /** The knobs that have a row, by device and name. @type {Map<string, RecipeSetting>} */
  knobs: new Map(),
});

let draft = blank("");

/** A plug-in cannot be asked how it would show a value, so its knobs are set by position. @param {Device} device @param {Parameter} knob */
function knobView(device, { name, display, value, min, max, choices }) {
  const key = JSON.stringify([device.name, name]);
  const setting = draft.knobs.get(key);
  if (!setting) return null;
  const label = `${name} (now ${display})`;
  const show = (/** @type {string} */ text) => Object.assign(setting, { display: text });
  const slide = (/** @type {string} */ text) => Object.assign(setting, { value: Number(text) });
  const field = device.plugin
    ? textField(label, String(setting.value ?? value), slide, { type: "range", min, max, step: "any" })
    : choices?.length
      ? choiceField(
          label,
          setting.display ?? display,
          choices.map((choice) => [choice, choice]),
          show,
        )
      : textField(label, setting.display ?? "", show, { placeholder: display });
  return h(
    "div.row",
    { key },
    field,
    button("✕", () => draft.knobs.delete(key), { "aria-label": `Leave ${name} alone` }),
  );
}

/** @param {Device} device */
function deviceView(device) {
  const { name, active, parameters } = device;
  /** @type {Array<[string, string]>} */
  const knobs = parameters.slice(1).flatMap((knob) => (knob.enabled ? [[knob.name, dotted(knob.name, knob.display)]] : []));
  /** @param {string} knob */
  const addKnob = (knob) => knob && draft.knobs.set(JSON.stringify([name, knob]), { device: name, name: knob });
  return h(
    "fieldset.stack",
    { key: device.deviceId },
    h("legend", {}, name),
    active &&
      option("checkbox", name, draft.off.has(name), () => draft.off.delete(name) || draft.off.add(name), `Switch ${name} off`),
    parameters.map((knob) => knobView(device, knob)),
    knobs.length > 0 && choiceField(`Turn a knob of ${name}`, "", [["", "Choose…"], ...knobs], addKnob),
  );
}

/** @param {Comparison} comparison @param {Side} side */
export function variantView({ comparisonId }, { letter, trackId, sound }) {
  if (draft.trackId !== trackId) draft = blank(trackId ?? "");
  const picker = soundsView({ effectsOnly: true, one: true });
  const [effect] = pickedSounds();
  const parameters = [...draft.knobs.values()].filter(({ display, value }) => display?.trim() || value !== undefined);
  const recipe = { from: letter, name: draft.name.trim() || undefined, bypass: [...draft.off], parameters, ...effect };
  const make = async () => {
    const made = await withPickedSounds(backToPads, (agreed) =>
      propose("Make it", "add_comparison_candidates", { comparisonId, candidates: [recipe] }, { agreed }),
    );
    if (made) draft = blank("");
  };
  return card(
    `A variant of ${dotted(letter, sound)}`,
    textField("Its name", draft.name, (name) => Object.assign(draft, { name }), {
      id: "variant",
      maxlength: 200,
      placeholder: "Darker",
    }),
    h("div.columns", {}, draft.devices.get()?.map(deviceView) ?? unread(draft.devices)),
    picker,
    h(
      "div.row",
      {},
      button("Make the variant…", make, { class: "primary", disabled: !effect && !draft.off.size && !parameters.length }),
    ),
  );
}
