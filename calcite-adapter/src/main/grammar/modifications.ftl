<#--
  UPDATE and MERGE as the standard has them. Calcite's own cannot assign DEFAULT, and its MERGE has no DELETE, no
  conditions, and at most one clause of each kind. io.felucca.sql.modify.Syntax reads what these give.
-->

SqlNode UpdateStatement() :
{
    final SqlNodeList columns = new SqlNodeList(SqlParserPos.ZERO);
    final SqlNodeList values = new SqlNodeList(SqlParserPos.ZERO);
    final SqlIdentifier table;
    SqlIdentifier alias = null;
    SqlNode where = null;
    final Span s;
}
{
    <UPDATE> { s = span(); }
    table = CompoundTableIdentifier()
    [ [ <AS> ] alias = SimpleIdentifier() ]
    Assignments(columns, values)
    [ LOOKAHEAD(1) where = Where() ]
    { return new SqlUpdate(s.end(this), table, columns, values, where, null, alias); }
}

/** Gives the list (table, alias or null, source, condition, clause...). */
SqlNode MergeStatement() :
{
    final List<SqlNode> parts = new ArrayList<SqlNode>();
    final Span s;
    SqlNode part;
}
{
    <MERGE> { s = span(); }
    <INTO> part = CompoundTableIdentifier() { parts.add(part); }
    ( [ <AS> ] part = SimpleIdentifier() | { part = null; } ) { parts.add(part); }
    <USING> part = TableRef() { parts.add(part); }
    <ON> part = Expression(ExprContext.ACCEPT_SUB_QUERY) { parts.add(part); }
    ( LOOKAHEAD(1) part = MergeClause(parts.get(0)) { parts.add(part); } )+
    { return new SqlNodeList(parts, s.end(this)); }
}

/** Gives the list (condition or null, action), where the action is an SqlInsert, an SqlUpdate or an SqlDelete. */
SqlNode MergeClause(SqlNode table) :
{
    final SqlNodeList values = new SqlNodeList(SqlParserPos.ZERO);
    SqlNodeList columns = null;
    SqlNode condition = null;
    final SqlNode action;
    final Span s;
}
{
    <WHEN> { s = span(); }
    (
        <NOT> <MATCHED> [ LOOKAHEAD(1) <AND> condition = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
        <THEN> <INSERT> [ LOOKAHEAD(1) columns = InsertedColumns() ]
        <VALUES> <LPAREN> AssignedValue(values) ( <COMMA> AssignedValue(values) )* <RPAREN>
        { action = new SqlInsert(s.end(this), SqlNodeList.EMPTY, table, values, columns); }
    |
        <MATCHED> [ LOOKAHEAD(1) <AND> condition = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
        <THEN>
        (
            <DELETE> { action = new SqlDelete(s.end(this), table, null, null, null); }
        |
            <UPDATE> { columns = new SqlNodeList(SqlParserPos.ZERO); } Assignments(columns, values)
            { action = new SqlUpdate(s.end(this), table, columns, values, null, null, null); }
        )
    )
    { return new SqlNodeList(java.util.Arrays.asList(condition, action), s.end(this)); }
}

SqlNodeList InsertedColumns() :
{
    final SqlNodeList columns = new SqlNodeList(SqlParserPos.ZERO);
    SqlNode column;
}
{
    <LPAREN> column = CompoundIdentifier() { columns.add(column); }
    ( <COMMA> column = CompoundIdentifier() { columns.add(column); } )* <RPAREN>
    { return columns; }
}

void Assignments(SqlNodeList columns, SqlNodeList values) :
{
    SqlNode column;
}
{
    <SET> column = CompoundIdentifier() { columns.add(column); } <EQ> AssignedValue(values)
    ( <COMMA> column = CompoundIdentifier() { columns.add(column); } <EQ> AssignedValue(values) )*
}

void AssignedValue(SqlNodeList values) :
{
    final SqlNode value;
}
{
    ( LOOKAHEAD(1) value = Default() | value = Expression(ExprContext.ACCEPT_SUB_QUERY) ) { values.add(value); }
}
