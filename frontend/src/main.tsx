import "./shell/base.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { call } from "./api/client";
import { queries } from "./api/hooks";
import { App } from "./shell/App";
import { ignoreSecondClicks } from "./ui/doubleClicks";
import { Guard } from "./ui/Guard";
import { styleNonce } from "./ui/nonce";

// Where the dialogs and menus look for it, when they stop the page behind them from scrolling.
Object.assign(globalThis, { __webpack_nonce__: styleNonce });

ignoreSecondClicks();

const root = createRoot(document.getElementById("root") as HTMLElement);

call("about", {}).then(
  (about) =>
    root.render(
      <QueryClientProvider client={queries}>
        <Guard name="The window">
          <App about={about} />
        </Guard>
      </QueryClientProvider>,
    ),
  (error: Error) => root.render(<p role="alert">{error.message}</p>),
);
