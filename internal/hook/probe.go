package hook

// Probe is the input with which `tacit doctor` tries a hook. The daemon records nothing, and has its home printed.
// It names an agent so that no opening text is owed to it.
const Probe = `{"session_id":"tacit-doctor","agent_id":"probe"}`
