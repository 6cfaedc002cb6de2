// A browser leaves a closed section off the paper, so all are opened for printing.

export function openAllToPrint() {
  addEventListener("beforeprint", () => {
    const closed = [...document.querySelectorAll("details")].filter((section) => !section.open);
    for (const section of closed) section.open = true;
    const closeAgain = () => {
      for (const section of closed) section.open = false;
    };
    addEventListener("afterprint", closeAgain, { once: true });
  });
}
