// The Listen view.

import { chosen } from "../compare/chosen.js";
import { captures } from "../daemon/readings.js";
import { captureProgramme, capturesView } from "./captures.js";
import { playOnly } from "./deck.js";
import { programmeOf, takesView } from "./takes.js";

export function listenView() {
  const comparison = chosen();
  playOnly([programmeOf(comparison), ...(captures.get()?.items.map(captureProgramme) ?? [])]);
  return [takesView(comparison), capturesView()];
}
