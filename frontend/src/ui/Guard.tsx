import { Component, type ReactNode } from "react";
import { sentence } from "../format";
import { Notice } from "./Notice";

interface Props {
  /** What is inside, as in "The list of servers". */
  name: string;
  children: ReactNode;
}

/** Shows a failure of what is inside it in that one's place, so that the rest of the window stays. */
export class Guard extends Component<Props, { error: Error | null }> {
  override state = { error: null as Error | null };

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    const again = (
      <button type="button" className="button small" onClick={() => this.setState({ error: null })}>
        Try again
      </button>
    );
    return (
      <Notice tone="error" banner actions={again}>
        <p role="alert">
          {this.props.name} cannot be shown. {sentence(this.state.error.message)}
        </p>
      </Notice>
    );
  }
}
