import "./shell.css";
import { useState } from "react";
import { call } from "../api/client";
import { useChanges } from "../api/hooks";
import type { About } from "../api/types.gen";
import { sentence } from "../format";
import { ServersScreen } from "../servers/ServersScreen";
import { SessionsScreen } from "../sessions/SessionsScreen";
import { Notice } from "../ui/Notice";
import { type Screen, type Shell, ShellContext } from "./context";
import { Footer } from "./Footer";
import icon from "./icon.svg";
import { useTheme } from "./theme";

const screens: Screen[] = ["Servers", "Sessions"];

export function App({ about }: { about: About }) {
  const connected = useChanges();
  const [screen, show] = useState<Screen>(about.sessions > 0 ? "Sessions" : "Servers");
  const [pinned, pin] = useState<string | null>(null);
  const [error, report] = useState<Error | null>(null);
  useTheme(about.layout.theme ?? "system");

  const openSession = (path: string | null) => {
    pin(path);
    show("Sessions");
  };
  const runDemo = () => {
    openSession(null);
    call("demo", {}).catch(report);
  };
  const shell: Shell = { about, show, pinned, openSession, runDemo, report };

  return (
    <ShellContext value={shell}>
      <header className="top">
        <img src={icon} alt="" width={20} height={20} />
        <h1 className="unseen">Sightglass</h1>
        <nav aria-label="Screens">
          {screens.map((name) => (
            <button type="button" key={name} aria-current={name === screen && "page"} onClick={() => show(name)}>
              {name}
            </button>
          ))}
        </nav>
      </header>
      <main>
        {!connected && (
          <Notice tone="error" banner>
            Sightglass has stopped, so this page is out of date. Recording goes on. Run <code>sightglass ui</code> again
            and open its new address.
          </Notice>
        )}
        {error && (
          <Notice tone="error" banner onDismiss={() => report(null)}>
            {sentence(error.message)}
          </Notice>
        )}
        {screen === "Servers" ? <ServersScreen /> : <SessionsScreen />}
      </main>
      <Footer />
    </ShellContext>
  );
}
