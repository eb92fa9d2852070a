package domain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

func TestSection_RunsFromTheSpecificToTheGeneral(t *testing.T) {
	known := []domain.WorkspaceInfo{{Key: "home", Folder: "/home/dev"}, {Key: "other", Folder: "/home/dev/sh"}}
	c := domain.Conversation{Workspace: domain.Workspace{ProjectID: "p", Path: "apps/web"}}
	lineage := domain.Lineage(c, "/home/dev/shop/apps/web", known)
	require.Equal(t, []string{"p/apps/web", "p/apps", "p", "home"}, lineage)

	s := newSteered()
	s.learn(runTests, smallDiff)
	for _, scope := range []string{"", "p", "p/apps/api", "p/apps/web"} {
		_, err := s.Add("Typed in "+scope+".", scope, s.now)
		require.NoError(t, err)
	}
	require.Equal(t, []string{"Typed in p/apps/web.", "Typed in p.", "Typed in .", runTests}, s.NewSection("c", lineage).Directives())
}

func TestSection_WhatIsCutIsInNeitherArm(t *testing.T) {
	s := newSteered()
	d := s.learn(strings.Repeat("lengthy ", 24) + "end.")
	s.pass(d)
	require.True(t, d.Proof.Running())
	_, err := s.Add(strings.Repeat("x", 1100), "", s.now)
	require.NoError(t, err)
	for i := range 40 {
		require.Len(t, s.NewSection(fmt.Sprint(i), nil).Given, 1)
	}
}

func TestSection_OnlyAWithdrawalReachesAnOpenConversation(t *testing.T) {
	s := newSteered()
	first := s.learn(runTests, smallDiff)
	section := s.NewSection("c", nil)

	_, err := s.Add(reuse, "", s.now)
	require.NoError(t, err)
	first.Grade(scores(10, 9, 0), s.Rules.Trial, s.now)
	s.fill()
	same, notice := s.Revise(section, nil)
	require.Empty(t, notice)
	require.Equal(t, section, same)

	require.NoError(t, s.Remove(first.ID, s.now))
	revised, notice := s.Revise(section, nil)
	require.Regexp(t, `(?s)withdrawn.*`+runTests+`.*stand now.*`+reuse+`.*`+smallDiff, notice)
	require.Equal(t, []string{reuse, smallDiff}, revised.Directives())
	require.NotContains(t, revised.Text, runTests)
	_, notice = s.Revise(revised, nil)
	require.Empty(t, notice)
}

func TestNameWorkspaces(t *testing.T) {
	all := []domain.WorkspaceInfo{{Key: "1", Folder: "/x/a/web"}, {Key: "2", Folder: "/x/b/web"}, {Key: "3", Folder: "/x/api"}, {Key: "4", Folder: "/y"}, {Key: "5", Folder: "/y"}}
	domain.NameWorkspaces(all)
	var names []string
	for _, w := range all {
		names = append(names, w.Name)
	}
	require.Equal(t, []string{"a/web", "b/web", "api", "y#4", "y#5"}, names)
}
