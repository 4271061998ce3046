import { call } from "../api/client";
import type { ServerRow, SignInState } from "../api/types.gen";
import { useShell } from "../shell/context";
import { Notice } from "../ui/Notice";

interface Props {
  server: ServerRow;
  login: SignInState;
  onSignIn(): void;
}

/** What a remote server's sign-in needs from the user, if anything. */
export function SignIn({ server, login, onSignIn }: Props) {
  const { about, report } = useShell();
  if (!login.address) {
    const again = (
      <button
        type="button"
        className="button small primary"
        aria-label={`Sign in to ${server.name}`}
        onClick={onSignIn}
      >
        Sign in
      </button>
    );
    return (
      login.state === "expired" && (
        <Notice tone="warn" actions={again}>
          The sign-in has expired. Sign in again to reconnect.
        </Notice>
      )
    );
  }
  const actions = (
    <>
      {!about.native && (
        <a className="button small primary" href={login.address} target="_blank" rel="noreferrer">
          Open the sign-in page
        </a>
      )}
      <button
        type="button"
        className="button small"
        onClick={() => call("cancelSignIn", { key: server.key }).catch(report)}
      >
        Cancel
      </button>
    </>
  );
  return (
    <Notice tone="busy" actions={actions}>
      <p role="status">Waiting for you to sign in to {server.name} in your browser…</p>
      {about.native && <p className="mono muted">{login.address}</p>}
    </Notice>
  );
}
