// The Report tab: the report that Python wrote, with buttons to waive a fault and to save it.

import { byId, element } from "../../report/page_parts/dom.js";
import { download } from "./files.js";
import { confirm, work } from "./status.js";

export class ReportPanel {
  #app;
  /** @type {MatchReport | null} */
  #shown = null;

  /** @param {import("./main.js").App} app */
  constructor(app) {
    this.#app = app;
    const since = byId("since", HTMLSelectElement);
    since.onchange = () => this.#reportFrom(since.value);
    byId("show-all").onclick = () => this.#reportFrom("");
    byId("save-report").onclick = () => work("Writing the report", () => this.#save());
  }

  enter() {
    const { match, replay } = this.#app;
    const { report } = match;
    byId("welcome").hidden = Boolean(report);
    byId("report-tools").hidden = !report;
    if (report !== this.#shown) this.#fill(report);
    if (report) replay.open(report.scene);
  }

  leave() {
    this.#app.replay.close();
  }

  /** @param {MatchReport | null} report */
  #fill(report) {
    const { played, since } = this.#app.match;
    this.#shown = report;
    // panels.py builds it of elements, so users' words are escaped.
    byId("rulings").innerHTML = report?.panel ?? "";
    const starts = played.slice(1).map((log) => new Option(`From ${log} on`, log, false, log === since));
    byId("since").replaceChildren(new Option("The whole match", ""), ...starts);
    byId("since").hidden = !starts.length;
    const earlier = report?.earlierFaults ?? 0;
    byId("earlier").hidden = !earlier;
    byId("earlier-faults").textContent =
      `The logs before ${since} have ${earlier} ${earlier === 1 ? "fault" : "faults"}.`;
    for (const button of byId("rulings").querySelectorAll(".ruling.illegal")) {
      const ruling = report?.scene.rulings[Number(button.getAttribute("data-ruling"))];
      const words = button.querySelector(".message")?.textContent ?? "";
      if (ruling && this.#app.match.kept.logs.includes(ruling.log)) {
        button.after(element("button", { className: "waive", onclick: () => this.#waive(ruling, words) }, "Waive"));
      }
    }
  }

  /** @param {string} since */
  #reportFrom(since) {
    work("Writing the report", async () => {
      await this.#app.match.reportFrom(since);
      this.#app.tabs.open();
    });
  }

  /**
   * @param {Ruling} ruling
   * @param {string} words
   */
  async #waive({ log, step, code }, words) {
    const why = element("input", { type: "text", id: "reason", maxLength: 200 });
    const always = element("input", { type: "checkbox", id: "always" });
    const sure = await confirm(
      "Waive",
      element("h2", {}, "Waive this fault?"),
      element("p", {}, words),
      element("p", { className: "hint" }, "It becomes a note, which every report lists."),
      element("label", { className: "field" }, "Why, if you like", why),
      element("label", {}, always, ` Make it a house rule: ${code} is never a fault in this match`),
    );
    if (!sure) return;
    const reason = why.value.trim();
    this.#app.agree((agreed) =>
      always.checked ? agreed.house_rules.push({ code, reason }) : agreed.waivers.push({ log, step, code, reason }),
    );
  }

  async #save() {
    const { python, match, kit } = this.#app;
    const art = new Map([
      ["atlas", new Blob([byId("atlas").textContent ?? ""])],
      ["pictures", new Blob([JSON.stringify(kit.pictures)])],
    ]);
    const { files } = await python.call("refereeing.page", { since: match.since }, art);
    const last = match.played[match.played.length - 1].replace(/\.\w+$/, "");
    download(`${kit.id}-${last}-report.html`, new Blob([files.get("report.html") ?? ""], { type: "text/html" }));
  }
}
