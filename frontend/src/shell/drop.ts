import { useEffect, useEffectEvent, useState } from "react";
import { call } from "../api/client";
import { size } from "../format";
import { useShell } from "./context";
import { openSession } from "./place";

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.readAsDataURL(file);
  });
}

/** Opens a trace that is dropped on the page, and reports whether one is being dragged over it. */
export function useDrop(): boolean {
  const { about, report } = useShell();
  const [over, setOver] = useState(false);

  const open = useEffectEvent((file: File) => {
    if (about.native && about.os !== "windows") return; // the window itself gets the path
    if (file.size > about.maxUpload) {
      return report(new Error(`A dropped file can be up to ${size(about.maxUpload)}. Use "Open a trace" for this one`));
    }
    base64Of(file)
      .then((data) => call("openUpload", { name: file.name, data }))
      .then(({ path }) => openSession(path), report);
  });
  useEffect(() => {
    const handle = (event: DragEvent) => {
      if (!event.dataTransfer?.types.some((type) => type === "Files" || type === "text/uri-list")) return;
      event.preventDefault(); // or the page would be replaced by the file
      setOver(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      const file = event.dataTransfer.files[0];
      if (event.type === "drop" && file) open(file);
    };
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, handle, listening);
    return () => listening.abort();
  }, []);
  return over;
}
