/** Stands for a figure that another tool's trace cannot give. */
export const notCaptured = (
  <span className="muted" role="img" aria-label="Not captured" title="Not captured by the tool that recorded this">
    –
  </span>
);
