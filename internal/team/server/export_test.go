package server

// These let fuzz targets reach the parser without a ledger behind it.
var (
	Decode = decode
	Survey = survey
)
