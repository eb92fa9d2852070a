package clients_test

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent/clients"
)

// The expected turns come from the scripts that the model followed while the real clients were recorded.
func TestDigestsAgreeWithTheScripts(t *testing.T) {
	type turn struct {
		domain.Digest
		ToolNames []string `json:"tool_names"`
	}
	for _, client := range clients.All() {
		folder := filepath.Join("testdata/transcripts", client.Name())
		var expected struct {
			Files map[string]struct {
				OriginalName string `json:"original_name"`
				Turns        []turn
			}
		}
		require.NoError(t, json.Unmarshal([]byte(load(t, filepath.Join(folder, "expected.json"))), &expected))
		require.NotEmpty(t, expected.Files)
		for name, file := range expected.Files {
			t.Run(client.Name()+"/"+name, func(t *testing.T) {
				got := read(t, filepath.Join(folder, name))
				assert.Equal(t, client.Name(), got.Session.Client)
				assert.Equal(t, "/home/dev/shop", got.Session.Folder)
				assert.Zero(t, got.Unreadable)
				if len(file.Turns) > 0 {
					assert.Contains(t, file.OriginalName, got.Session.ID[:8])
				}
				require.Len(t, got.Digests, len(file.Turns))
				for i, want := range file.Turns {
					d := got.Digests[i]
					names := []string{}
					for _, call := range d.Calls {
						names = append(names, call.Name)
					}
					assert.Equal(t, want, turn{ToolNames: names, Digest: domain.Digest{
						TurnText: domain.TurnText{
							Prompt: d.Prompt, FinalAnswer: d.FinalAnswer,
							MidTurnMessages:   append([]string{}, d.MidTurnMessages...),
							RejectionFeedback: append([]string{}, d.RejectionFeedback...),
						},
						ModelSteps: d.ModelSteps, ToolCalls: d.ToolCalls, ToolErrors: d.ToolErrors, ToolRejections: d.ToolRejections,
						Retries: d.Retries, Compactions: d.Compactions, OutputTokens: d.OutputTokens, Ended: d.Ended, Model: d.Model,
					}})
					assert.Equal(t, i < len(file.Turns)-1, d.Followed)
				}
				for _, text := range got.texts("") {
					assert.NotRegexp(t, `tacit( card| directive)?:`, text, "injected text became an event")
				}
			})
		}
	}
}

func TestReadingInIncrementsEqualsReadingOnce(t *testing.T) {
	for i, source := range transcripts(t) {
		t.Run(source, func(t *testing.T) {
			client, err := clients.Recognise(source)
			require.NoError(t, err)
			content := load(t, source)
			want := read(t, write(t, content))
			for _, pieces := range []int{3, 20, 150} {
				random := rand.New(rand.NewPCG(uint64(i), uint64(pieces)))
				path := write(t, "")
				file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
				require.NoError(t, err)
				var got reading
				for rest := content; rest != ""; {
					n := 1 + random.IntN(min(len(rest), 2*len(content)/pieces))
					if end := strings.IndexByte(rest[n:], '\n'); end >= 0 && random.IntN(2) == 0 {
						n += end + random.IntN(2)
					}
					_, err := file.WriteString(rest[:n])
					require.NoError(t, err)
					rest = rest[n:]
					got.readOn(t, client, path)
				}
				require.NoError(t, file.Close())
				require.Equal(t, want, got)
			}
		})
	}
}

func TestAFileAsPeopleSaveItReadsTheSame(t *testing.T) {
	for _, source := range transcripts(t) {
		content := load(t, source)
		want := read(t, write(t, content))
		for i := range want.Events {
			want.Events[i].Line *= 2
		}
		for _, end := range []string{"\r\n", "\r"} {
			got := read(t, write(t, "\ufeff"+end+strings.ReplaceAll(strings.TrimSpace(content), "\n", end+" "+end)))
			got.Position = want.Position
			require.Equal(t, want, got, source)
		}
	}
}

func TestALineEndsInACarriageReturnWhereverTheBufferDoes(t *testing.T) {
	for size := 128<<10 - 2; size <= 128<<10; size++ {
		for _, end := range []string{"\r\n", "\r"} {
			got := read(t, write(t, strings.Repeat("?", size)+end+user("a")+end))
			require.Equal(t, [2]int{1, 2}, [2]int{got.Unreadable, got.Events[0].Line})
		}
	}
}

func TestATranscriptInUTF16IsRefusedByName(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			content, err := unicode.UTF16(order, mark).NewEncoder().String(user("a") + "\r\n")
			require.NoError(t, err)
			_, err = clients.Recognise(write(t, content))
			require.ErrorContains(t, err, "it is in UTF-16")
		}
	}
}

func TestAForkRepeatsIDs(t *testing.T) {
	parent := read(t, "testdata/transcripts/claude-code/15-fork-a.jsonl")
	fork := read(t, "testdata/transcripts/claude-code/15-fork-b.jsonl")
	assert.NotEqual(t, parent.Session.ID, fork.Session.ID)
	assert.Equal(t, parent.Digests[0].ID, fork.Digests[0].ID)
	require.NotEmpty(t, parent.Events)
	for i, event := range parent.Events {
		assert.Equal(t, event.ID, fork.Events[i].ID)
	}
}

func TestASubagentSpeaksForNoUser(t *testing.T) {
	got := read(t, "testdata/transcripts/claude-code/13-subagent/subagents/agent-a1c35c31fb5d39891.jsonl")
	assert.Equal(t, read(t, "testdata/transcripts/claude-code/13-subagent.jsonl").Session.ID, got.Session.ID)
	assert.NotEmpty(t, got.Events)
	assert.Empty(t, got.texts(domain.RoleUser))
}

func TestHeadlessRunsAreMarked(t *testing.T) {
	for name, want := range map[string]bool{
		"claude-code/22-print-mode": true, "claude-code/01-plain": false,
		"codex/04-exec-resume-fork-a": true, "codex/01-tools-injection": false,
	} {
		got := read(t, "testdata/transcripts/"+name+".jsonl")
		assert.Equal(t, want, got.Session.Headless, name)
		assert.Equal(t, want, got.Digests[0].Headless, name)
	}
}

func TestCompactionsAreDated(t *testing.T) {
	for name, want := range map[string]bool{
		"claude-code/10-compact-manual": true, "claude-code/14-resume": false,
		"codex/03-retry-compact-failure":   true,
		"gemini/03-retry-compress-failure": true, "gemini/04-headless-resume": false,
	} {
		assert.Equal(t, want, !read(t, "testdata/transcripts/"+name+".jsonl").Session.Compacted.IsZero(), name)
	}
}
