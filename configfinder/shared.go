package configfinder

// SharedFileWarning is what to say before a path of this machine goes into a project's file.
const SharedFileWarning = "This file belongs to a project and may be shared. The change names paths on this machine, so do not commit it."
