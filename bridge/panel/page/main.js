// Puts the page together and keeps it in step with the daemon.

import { blindView } from "./blind/view.js";
import { dropHold } from "./compare/press.js";
import { compareView } from "./compare/view.js";
import { link, stayConnected } from "./daemon/link.js";
import { blind, readAgain, unsettled } from "./daemon/readings.js";
import { takeToken } from "./daemon/token.js";
import { needsDecision } from "./history/operation.js";
import { historyView } from "./history/view.js";
import { listenToKeys } from "./keys.js";
import { listenView } from "./listen/view.js";
import { bannerView, reconsiderBanner } from "./now/banner.js";
import { barView, liveTroubleView, outOfReach } from "./now/bar.js";
import { noteProgress, workView } from "./now/work.js";
import { empty, note } from "./ui/controls.js";
import { asking, closeDialog, dialogView } from "./ui/dialog.js";
import { h, mount, redraw } from "./ui/dom.js";
import { noticeView } from "./ui/notice.js";
import { currentTab, tabsView } from "./ui/tabs.js";

/** Some edits in Live, such as to notes, raise no event. */
const glanceMs = 5000;

const views = { compare: compareView, listen: listenView, blind: blindView, history: historyView };

/** Only a page on the daemon's own computer counts as a secure context. */
const wayBack = isSecureContext
  ? "Run “reprise panel” to start it again."
  : "On the computer that runs Live, run “reprise panel --listen 0.0.0.0:0” and scan the new code.";

function mainView() {
  if (link.presence === "locked") {
    const advice =
      "Run “reprise panel” on the computer that runs Live. On a tablet, scan the code from “reprise panel --listen”.";
    return h("main", { key: "locked" }, empty("This page needs a fresh link", advice));
  }
  const tab = currentTab();
  const undecided = unsettled.get()?.filter(needsDecision).length ?? 0;
  const away = link.presence === "away";
  return h(
    "main",
    { inert: asking(), class: away && "away" },
    tabsView({ blind: Boolean(blind.get()) && "running", history: undecided > 0 && `${undecided} unknown` }),
    h(
      "div.alerts",
      { "aria-live": "polite" },
      away
        ? note("warn", `Reprise is not answering. ${wayBack} Nothing you press meanwhile is kept for later.`)
        : liveTroubleView(),
    ),
    bannerView(),
    h("div.view", { key: tab, id: "view", role: "tabpanel", "aria-labelledby": `tab-${tab}`, inert: away }, views[tab]()),
  );
}

function footView() {
  const holding = [...outOfReach(), ...(unsettled.get()?.length ? ["unresolved_operation"] : [])];
  return h("div.foot", {}, link.presence === "here" && !asking() && workView(), noticeView(holding));
}

/** What had the focus when the view became inert. @type {Element | null} */
let focused = null;

takeToken();
addEventListener("hashchange", takeToken);
listenToKeys();
mount(/** @type {Element} */ (document.getElementById("panel")), () => [barView(), mainView(), dialogView(), footView()]);
setInterval(() => document.hidden || readAgain(), glanceMs);
stayConnected({
  arrived() {
    readAgain();
    queueMicrotask(() => {
      if (focused instanceof HTMLElement && document.activeElement === document.body) focused.focus({ preventScroll: true });
      focused = null;
    });
  },
  left() {
    focused ??= document.activeElement;
    dropHold();
    closeDialog(false); // a plan dies with its connection
    redraw();
  },
  hint({ kind, progress }) {
    if (progress) noteProgress(progress);
    reconsiderBanner(kind);
    readAgain(kind);
  },
});
