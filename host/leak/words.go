package leak

import (
	"bytes"
	"strings"

	"example.com/scrim/host/fold"
)

// wordSet holds folded words.
type wordSet map[string]struct{}

func setOf(words string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(fold.Key(words)) {
		set[word] = struct{}{}
	}
	return set
}

func (s wordSet) has(word []byte) bool {
	_, ok := s[string(word)]
	return ok
}

// Words in a name that are not names.
var (
	titles     = setOf(`mr mrs ms miss mx dr doctor prof professor sir dame madam rev herr frau mme mlle monsieur madame sr sra señor señora`)
	suffixes   = setOf(`jr sr ii iii iv phd md esq`)
	particles  = setOf(`van von der den de del della di da do dos das du la le el al bin binti ibn ter ten zu af y ni ui mac mc st`)
	honorifics = setOf(`先生 女士 小姐 太太 老师 经理 总 さん さま 様 氏 君 殿 씨 님`)
)

// Names and places that are also words. One missing from here is always replaced.
var (
	modals       = setOf(`will may can`)
	grammarWords = setOf(`a an the and or but if so no not yes as at by in on of to up us me my he she it we you her his
		him i is am are be do go has had was for from with all any one ok oh hi per than then this that them
		none unknown other true false null`)
	contentWords = setOf(`april august june amber angel apple art autumn baker ball bank banks bar bath bay bell berry best
		bill bird bishop black block blue bob bond book box brand branch bridge bright brook brown buck bush butler
		camp car carol case cash castle chance chase child chip church city clay cliff close cook cross crystal customer
		daisy dawn day dean dear don drew duke early east faith fast field fine fish flood forest fox frank free
		friend frost gene glass gold good grace grant gray green grey guest guy hall hand hardy hart head heath high hill
		holiday holly home honey hood hope house hunt hunter iris ivy jack job joy judge just key king knight lake
		lamb land lane large law light lily link little lock long lord love low major man march mark marsh mason
		max miles mobile money moon more name new next nice nick noble north olive orange page park parks pass password
		pat pay pearl penny pierce pike plant pool pope port post power price prince quick rain ray read reading
		reed rice rich ring river rob rock rose ruby rush sale sandy secret sharp shell short silver skip sky small
		smart snow son south split spring star start steel still stone storm street strong sue summer sun sweet swift
		target test ton tower town user wade wait walker wall ward waters way weeks well wells west white wild winter
		wise wolf wood woods young`)
)

// Neighbours that tell a word from a name.
var (
	subjects     = setOf(`i you he she it we they there who`)
	afterModal   = setOf(`be do have not`)
	determiners  = setOf(`a an the this that these those my your his her its our their any some each every no another`)
	wordCues     = setOf(`i you we they please will would can could should must not very too so quite how per last next`)
	timeCues     = setOf(`in since until during last next early late mid`)
	prepositions = setOf(`to with from for by about`)
	personCues   = setOf(`dear hi hello hey thanks regards ask asked tell told call called named contact emailed met cc`)
	personVerbs  = setOf(`is was has had said says rang wrote sent spoke told paid left got gave came went took made
		asks calls needs thinks wants will would can could should does did`)
	contractions = setOf(`s t d m ll re ve`)
)

// onsets holds the pairs of consonants that start English words, other than those with s.
var onsets = setOf(`bl br ch cl cr dr dw fl fr gh gl gr kn ph pl pr th tr tw wh wr`)

var legalForms = setOf(`ltd limited inc incorporated llc llp lp plc corp corporation co company pty pvt dac teo ulc
	gmbh mbh ag kg ug sa sas sarl srl spa sl ltda bv nv ab as asa aps oy oyj kk 株式会社 有限公司`)

// Words of an address.
var (
	unitWords   = setOf(`apt apartment flat unit suite ste floor room level`)
	streetTypes = synonyms(`street/st road/rd avenue/ave/av/avenida/avda lane/ln drive/dr boulevard/blvd/bd court/ct place/pl
		square/sq terrace/tce/ter crescent/cres close/cl highway/hwy parkway/pkwy circle/cir way/wy grove/gr
		strasse/str`)
	otherAbbreviations = synonyms(`north/n south/s east/e west/w northeast/ne northwest/nw southeast/se southwest/sw
		apartment/apt suite/ste`)
)

// synonyms maps each word of each slash-separated group to its group.
func synonyms(groups string) map[string][][]byte {
	m := map[string][][]byte{}
	for group := range strings.FieldsSeq(groups) {
		words := bytes.Split([]byte(group), []byte("/"))
		for _, word := range words {
			m[string(word)] = words
		}
	}
	return m
}

// dateFillers may stand between the day, month and year.
var dateFillers = setOf(`st nd rd th of the er de del 年 月 日 년 월 일`)

// months numbers the months of English, French, German, Spanish, Italian, Portuguese and Dutch.
var months = func() map[string]int {
	m := map[string]int{}
	for i, names := range []string{
		"january jan janvier januar enero gennaio janeiro januari",
		"february feb février februar febrero febbraio fevereiro februari",
		"march mar mars märz maerz marzo março maart",
		"april apr avril abril aprile",
		"may mai mayo maggio maio mei",
		"june jun juin juni junio giugno junho",
		"july jul juillet juli julio luglio julho",
		"august aug août agosto augustus",
		"september sep sept septembre septiembre settembre setembro",
		"october oct octobre oktober okt octubre ottobre outubro",
		"november nov novembre noviembre novembro",
		"december dec décembre dezember dez diciembre dicembre dezembro",
	} {
		for name := range setOf(names) {
			m[name] = i + 1
		}
	}
	return m
}()
