// ESLint rules that hold scripts and styles to the oldest supported browsers, by MDN's data.
// eslint-plugin-compat knows no types, so it misses methods such as a canvas context's roundRect,
// and the Baseline rule of @eslint/css misses units and cannot name a browser's version.

import { createRequire } from "node:module";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

// A page works the same where these are ignored.
const COSMETIC = /^(-webkit-.*|cursor|overflow-anchor|overscroll-behavior|scrollbar-\w+|text-wrap)$/;
const UNITS = [
  [/^cq/, "container_query_length_units"],
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^lv/, "viewport_percentage_units_large"],
  [/^sv/, "viewport_percentage_units_small"],
];

/** @type {(version: string | false, oldest: string) => boolean} */
const isAtMost = (version, oldest) =>
  Boolean(version) && String(version).replace("≤", "").localeCompare(oldest, "en", { numeric: true }) <= 0;

/**
 * Reports a node if one of the browsers in `settings.oldestBrowsers` lacks its feature.
 * @param {import("eslint").Rule.RuleContext} context
 * @param {any} node
 * @param {string} name
 * @param {any} feature An entry of MDN's data. What it does not list passes.
 * @param {string} [prefix] A vendor prefix under which the feature is given as well.
 */
function check(context, node, name, feature, prefix) {
  const lacking = Object.entries(context.settings.oldestBrowsers).filter(([browser, oldest]) => {
    const entries = [feature?.__compat?.support[browser] ?? []].flat();
    const usable = entries.filter((each) => !each.flags && !each.alternative_name && [undefined, prefix].includes(each.prefix));
    return entries.length && !usable.some((each) => isAtMost(each.version_added, oldest) && !isAtMost(each.version_removed, oldest));
  });
  const browsers = lacking.map(([browser, oldest]) => `${data.browsers[browser].name} ${oldest}`).join(", ");
  if (browsers) context.report({ loc: node.loc, message: `${name} is missing in ${browsers}.` });
}

/** @type {(table: object | undefined, name: string) => any} */
const entry = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : undefined);

/** @type {(name: string) => any} */
const globalEntry = (name) => entry(data.api, name) ?? entry(data.javascript.builtins, name) ?? entry(data.javascript.builtins.Intl, name);

/** Globals, and members of the browser's own types. `a.b?.c` and `a.b?.()` test for `b`, so they pass. */
const scripts = {
  create(context) {
    const { program, esTreeNodeToTSNodeMap: tsNodes } = context.sourceCode.parserServices;
    const checker = program.getTypeChecker();
    const isBuiltIn = (declaration) => program.isSourceFileDefaultLibrary(declaration.getSourceFile());
    const isTested = (node) => node.optional || (node.parent.optional && (node.parent.object ?? node.parent.callee) === node);
    // MDN lists a mixin's members, such as those of CanvasPath, under each type that has them.
    const lineage = (type) => [type, ...(type.types ?? type.aliasTypeArguments ?? type.getBaseTypes() ?? []).flatMap(lineage)];

    function checkMember(node, owner, name) {
      const type = owner && checker.getApparentType(checker.getNonNullableType(owner));
      const declarations = type?.getProperty(name)?.declarations?.filter(isBuiltIn) ?? [];
      for (const declaration of declarations) {
        // The static members of a Web API are declared on a variable.
        const variable = declaration.parent.parent?.name?.text;
        const owners = [declaration.parent.name?.text ?? variable, ...lineage(type).map((each) => each.symbol?.name)];
        for (const each of owners.map((text = "") => text.replace(/Constructor$|^Readonly/, ""))) {
          const feature = entry(globalEntry(each), variable ? `${name}_static` : name);
          if (feature) return check(context, node, `${each}.${name}`, feature);
        }
      }
    }

    return {
      "MemberExpression[computed=false]"(node) {
        if (!isTested(node)) checkMember(node.property, checker.getTypeAtLocation(tsNodes.get(node.object)), node.property.name);
      },
      "ObjectPattern > Property[computed=false]"(node) {
        checkMember(node.key, checker.getTypeAtLocation(tsNodes.get(node.parent)), node.key.name ?? "");
      },
      "ObjectExpression > Property[computed=false]"(node) {
        checkMember(node.key, checker.getContextualType(tsNodes.get(node.parent)), node.key.name ?? "");
      },
      "Program:exit"(node) {
        for (const { name, references } of context.sourceCode.getScope(node).variables) {
          const feature = globalEntry(name) ?? entry(data.api.Window, name);
          for (const { identifier } of references) check(context, identifier, name, feature);
        }
      },
    };
  },
};

/** Properties, keywords, functions, units, selectors and at-rules. Anything passes inside `@supports`. */
const styles = {
  create(context) {
    const { css } = data;
    const ancestorsOf = (node) => context.sourceCode.getAncestors(node);
    const use = (node, name, feature, prefix) => {
      const isGuarded = ancestorsOf(node).some((each) => each.type === "Atrule" && each.name === "supports");
      if (!isGuarded) check(context, node, name, feature, prefix);
    };
    const selector = (node) => use(node, `:${node.name}`, entry(css.selectors, node.name));
    return {
      Atrule: (node) => use(node, `@${node.name}`, entry(css["at-rules"], node.name)),
      Feature: (node) => use(node, node.name, entry(css["at-rules"].media, node.name.replace(/^(min|max)-/, ""))),
      FeatureRange: (node) => use(node, "A range in a media query", css["at-rules"].media.range_syntax),
      "Rule :matches(Rule, Atrule)": (node) => use(node, "Nesting", css.selectors.nesting),
      PseudoClassSelector: selector,
      PseudoElementSelector: selector,
      "Block > Declaration"(node) {
        const { property, value } = node;
        if (COSMETIC.test(property)) return;
        const siblings = ancestorsOf(node).at(-1).children;
        const prefix = siblings.some((each) => each.property === `-webkit-${property}`) ? "-webkit-" : undefined;
        const feature = entry(css.properties, property);
        use(node, property, feature, prefix);
        for (const { type, name } of value.children ?? []) {
          if (type === "Identifier") use(node, `${property}: ${name}`, entry(feature, name), prefix);
        }
      },
      Function(node) {
        const tables = [css.types, ...Object.values(css.types)];
        use(node, `${node.name}()`, tables.map((table) => entry(table, node.name)).find(Boolean));
      },
      Dimension(node) {
        const name = UNITS.find(([pattern]) => pattern.test(node.unit))?.[1] ?? node.unit;
        use(node, `The unit ${node.unit}`, entry(css.types.length, name));
      },
    };
  },
};

export default { rules: { scripts, styles } };
