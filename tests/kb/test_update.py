"""A table built on an earlier one."""

import shutil
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import genelink
from genelink.kb import readers
from genelink.kb.build import build_table
from genelink.kb.history import WITHDRAWN, final_successors
from genelink.kb.store import GeneTable, NameKind
from genelink.link.learned.adapted_usage import AdaptedUsage
from genelink.link.learned.usage import NO_GENE, Usage
from genelink.link.profiles import Profiles

NEW_AKT1 = 900207


def gene(taxon, gene_id, symbol, name="-"):
    return f"{taxon}\t{gene_id}\t{symbol}\t-\t-\t-\t1\t-\t{name}\tprotein-coding\t-\t-\t-\t-\n"


@pytest.fixture(scope="module")
def updated(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("update")
    files = {
        "Homo_sapiens.gene_info": gene(9606, 7157, "TP53N", "new p53")
        + gene(9606, NEW_AKT1, "AKT1"),
        "Rana_ficta.gene_info": gene(999001, 1, "akt1") + gene(999001, 2, "akt2"),
        "gene_history": f"9606\t800207\t207\tAKT1\t2025\n9606\t{NEW_AKT1}\t800207\tAKTOLD\t2026\n"
        "9606\t-\t11191\tPTENP1\t2026\n",
        "gene_summary": "#tax_id\tGeneID\tSource\tSummary\n999001\t1\tRefSeq\tIt is a kinase.\n",
        "gene2go": "999001\t1\tGO:2\tIEA\t-\told name\n999001\t1\tGO:3\tIEA\t-\tgone\n",
        "go-basic.obo": "[Term]\nid: GO:1\nname: new name\nalt_id: GO:2\n\n"
        "[Term]\nid: GO:3\nname: gone\nis_obsolete: true\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    build_table(folder, folder / "out", base=table)
    return GeneTable(folder / "out")


def kinds(table, gene_id):
    return {entry.name: entry.kind for entry in table.names(table.row(gene_id))}


def test_what_the_sources_lack_is_kept(table, updated):
    row = updated.row(7157)
    assert kinds(updated, 22059) == kinds(table, 22059)
    assert kinds(updated, 7157).keys() > kinds(table, 7157).keys()
    assert (updated.publications[row], updated.go_terms(row)) == (58, ["apoptotic process"])
    assert updated.xrefs(row) == table.xrefs(table.row(7157))
    assert updated.ids[updated.orthologs(row)].tolist() == [7157, 22059]
    assert updated.cell_line("3t3") == ("3T3", 10090)
    assert dict(updated.species_keys()).items() > dict(table.species_keys()).items()
    assert set(updated.manifest.sources) > set(table.manifest.sources)


def test_a_renamed_gene_answers_to_its_former_symbol(updated):
    row = updated.row(7157)
    assert (updated.symbol(row), updated.full_name(row)) == ("TP53N", "new p53")
    assert kinds(updated, 7157)["TP53"] == NameKind.FORMER


def test_a_retired_gene_leaves_everything_to_its_successor(updated):
    row = updated.row(NEW_AKT1)
    assert (updated.row(207), updated.row(11191)) == (None, None)
    assert [updated.history.current(i) for i in (207, 11191, 208)] == [NEW_AKT1, WITHDRAWN, 208]
    assert kinds(updated, NEW_AKT1).keys() >= {"AKT1", "PKB", "AKTOLD"}
    assert updated.full_name(row) == "AKT serine/threonine kinase 1"
    assert row in updated.family_members("akt")
    assert updated.row(11651) in updated.orthologs(row)


def test_a_later_update_remembers_the_retired_ids(updated, tmp_path):
    (tmp_path / "gene_info").write_text(gene(9606, 208, "AKT2"))
    build_table(tmp_path, tmp_path / "out", base=updated)
    again = GeneTable(tmp_path / "out")
    assert again.history.current(207) == NEW_AKT1
    assert again.summary(again.row(1)) == "It is a kinase."


def test_a_new_species_gets_its_name_orthologs_and_descriptions(updated):
    assert updated.resolve_species(["Rana ficta", "R. ficta"]) == {999001}
    assert updated.row(208) in updated.orthologs(updated.row(2))
    assert updated.go_terms(updated.row(1)) == ["new name"]


def test_learned_counts_follow_a_retired_id(updated):
    counts = Counter(
        {("pkb", 207): 3, ("pkb", NEW_AKT1): 1, ("pkb", NO_GENE): 2, ("pkb", 11191): 1}
    )
    usage = AdaptedUsage([Usage.count(counts, Counter({("rac", 207): 5}))], updated.history)
    assert usage.of_name("pkb") == [(NO_GENE, 2, 0), (NEW_AKT1, 4, 0)]
    assert usage.of_gene(NEW_AKT1) == (4, 5)


def test_a_profile_follows_a_retired_id(updated):
    profiles = Profiles(retired=updated.history.items())
    old, new = profiles.cosines(profiles.context("insulin kinase signalling"), [207, NEW_AKT1])
    assert new == old > 0


@given(st.dictionaries(st.integers(1, 9), st.integers(0, 9)), st.sets(st.integers(1, 9)))
def test_every_chain_of_merges_ends(steps, current):
    final = final_successors(steps, current)
    assert final.keys() == steps.keys() - current
    assert not final.keys() & set(final.values())


def test_the_upstream_samples_are_read(data_dir):
    samples = data_dir / "knowledge" / "samples"
    history = list(readers.gene_history(samples / "gene_history.rat.sample", {10116}))
    assert history[:2] == [(369142, 369187, "Stl3"), (369155, WITHDRAWN, "Bp127")]
    assert "kinase" in dict(readers.gene_summary(samples / "gene_summary.sample", {9606}))[25]
    assert dict(readers.obo(samples / "goslim_generic.obo"))["GO:0019952"] == "reproduction"


def test_frog_genes_are_linked_once_frog_is_added(data_dir, tmp_path):
    shutil.copy(data_dir / "knowledge" / "Xenopus_tropicalis.gene_info.gz", tmp_path)
    build_table(tmp_path, tmp_path / "kb", base=GeneTable())
    table = GeneTable(tmp_path / "kb")
    rows = ((table.taxa == 8364) & (table.group_publications > 0)).nonzero()[0][::100].tolist()
    texts = [
        f"Knockdown of {table.symbol(r)} in Xenopus tropicalis embryos is lethal." for r in rows
    ]

    def share_linked(pipeline):
        found = ({g.id for m in d.mentions for g in m.genes} for d in pipeline.pipe(texts))
        return sum(ids == {table.ids[r]} for r, ids in zip(rows, found, strict=True)) / len(rows)

    after = genelink.load(kb=tmp_path / "kb")
    assert share_linked(genelink.load()) == 0
    assert share_linked(after) > 0.85
    assert after.annotate("TP53 is mutated in patients.").mentions[0].genes[0].id == 7157
    other_frog = "We study Xenopus laevis. In Xenopus, sox2 and fgf2 are expressed early."
    assert [m.genes for m in after.annotate(other_frog).mentions] == [[], []]
    assert after.provenance["options"]["kb"] == table.fingerprint
