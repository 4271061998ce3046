"""Record, mock and verify MCP servers in pytest. These are the types of the fixtures and of what they return."""

from .mock import Mock, Mocker
from .record import Call, Recorder, Recording
from .verify import Verifier

__all__ = ["Call", "Mock", "Mocker", "Recorder", "Recording", "Verifier"]
