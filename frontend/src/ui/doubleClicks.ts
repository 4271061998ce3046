/** Makes a double click on a button one click. Quiet buttons only step or toggle, and are meant to be pressed fast. */
export function ignoreSecondClicks(): void {
  const drop = (event: MouseEvent) => {
    if (event.detail < 2 || !(event.target as Element).closest("button:not(.quiet)")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", drop, { capture: true });
}
