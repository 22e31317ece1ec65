<#-- The productions through which Calcite's grammar reaches the methods in hooks.ftl. -->

void LabelledItem(List<SqlNode> items) :
{
    final Token before = token;
}
{
    AddSelectItem(items) {
        items.add(label(items.remove(items.size() - 1), before));
    }
}

<#-- It matches no token of its own, so it is always chosen, and Calcite's names of types never are. -->
SqlTypeNameSpec FeluccaType() :
{
}
{
    E() { return type(); }
}
