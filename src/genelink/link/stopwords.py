"""Common English words, which say nothing about a gene."""

ENGLISH = frozenset(
    """
    able about above according accordingly across actually after afterwards again against allow
    allows almost alone along already also although always am among amongst an and another any
    anybody anyhow anyone anything anyway anywhere apart appear appears appropriate are around as
    aside ask asked at available away be became because become becomes becoming been before
    beforehand behind being believe below beside besides best better between beyond both brief but
    by came can cannot cause causes certain certainly clearly come comes concerning consequently
    consider considering contain containing contains corresponding could course currently
    definitely described despite did different do does doing done down during each eg either else
    elsewhere enough entirely especially et etc even ever every everybody everyone everything
    everywhere exactly example except far few followed following follows for former formerly forth
    from further furthermore get gets getting give given gives go goes going gone got had happens
    hardly has have having he hence her here hereafter hereby herein hers herself him himself his
    hitherto how however ie if immediate in inasmuch indeed indicate indicated indicates insofar
    instead into is it its itself just keep keeps kept know known knows last lately later latter
    least less lest likely little look looking looks made mainly make makes many may maybe me mean
    meanwhile merely might more moreover most mostly much must my myself name namely near nearly
    necessary need needs neither never nevertheless new next no nobody none nor normally not
    nothing novel now nowhere obviously of off often on once ones only onto or other others
    otherwise ought our ours ourselves out outside over overall own particular particularly per
    perhaps placed please plus possible presumably probably provide provided provides quite rather
    really reasonably regarding regardless relatively respectively said same saw say saying says
    see seeing seem seemed seeming seems seen sent serious several shall she should since so some
    somebody somehow someone something sometime sometimes somewhat somewhere soon specified still
    such sure take taken tell tends than thank that the their theirs them themselves then thence
    there thereafter thereby therefore therein thereupon these they think this thorough thoroughly
    those though through throughout thus to together too took toward towards tried tries truly try
    trying twice under unfortunately unless unlikely until unto up upon us use used useful uses
    using usually various versus very via vs want wants was way we well went were what whatever
    when whence whenever where whereafter whereas whereby wherein whereupon wherever whether which
    while whither who whoever whole whom whose why will willing wish with within without would yes
    yet you your yours yourself
    """.split()
)
