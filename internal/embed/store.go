package embed

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/natefinch/atomic"
)

// fileName holds the version of what prepare writes.
const fileName = "all-MiniLM-L6-v2.1.zip"

// The parts that are not the network's own tensors.
const (
	vocabularyPart = "vocabulary"
	wordsPart      = "words"
	choresPart     = "chores"
)

// File returns the path of the model that Download and Copy store in dir.
func File(dir string) string { return filepath.Join(dir, fileName) }

// Load reads the model stored in dir. Its error is fs.ErrNotExist if there is none.
func Load(dir string) (*Model, error) {
	p, err := readParts(File(dir))
	if err != nil {
		return nil, err
	}
	return &Model{
		vocabulary: newVocabulary(p[vocabularyPart]), network: newBert(p),
		words: p.matrix(wordsPart, Dimensions), chores: p.matrix(choresPart, Dimensions),
	}, nil
}

// parts are a stored model's contents by name. They are kept in a zip file, for its checksums.
type parts map[string][]byte

func (p parts) floats(name string) []float32 { return decodeFloats(p[name]) }

func (p parts) matrix(name string, width int) *Matrix {
	values := unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(p[name]))), len(p[name]))
	return &Matrix{width: width, values: values, scales: p.floats(name + ".scales")}
}

func (p parts) putMatrix(name string, m *Matrix) {
	p[name], _ = binary.Append(nil, binary.LittleEndian, m.values)
	p[name+".scales"], _ = binary.Append(nil, binary.LittleEndian, m.scales)
}

func decodeFloats(data []byte) []float32 {
	floats := make([]float32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, floats) // data is long enough
	return floats
}

// write replaces the file at path in one step, so that a daemon never reads half of it.
func (p parts) write(path string) error {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(p)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return err
		}
		if _, err := w.Write(p[name]); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, &file)
}

// partCount is how many parts prepare writes.
const partCount = 143

func readParts(path string) (parts, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	damaged := func(cause error) error {
		return fmt.Errorf("%s is damaged (%v); run `tacit model pull` to replace it", path, cause) //nolint:errorlint // the cause must not pass for a missing model
	}
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, damaged(err)
	}
	defer archive.Close()
	if len(archive.File) != partCount {
		return nil, damaged(zip.ErrFormat)
	}
	p := parts{}
	for _, file := range archive.File {
		if p[file.Name], err = fs.ReadFile(archive, file.Name); err != nil {
			return nil, damaged(err)
		}
	}
	return p, nil
}
