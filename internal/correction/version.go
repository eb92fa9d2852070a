package correction

// Version is stored with each mark, so that trials and the trend never compare those of two detectors.
// Raise it in each release in which Detect judges differently.
const Version = 1
