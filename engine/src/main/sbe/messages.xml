<?xml version="1.0" encoding="UTF-8"?>
<!--
  Every message has this one layout of 56 bytes and no header: the handshake has compared protocol versions.
  A change here, or to what a kind means, needs a new Engine.PROTOCOL_VERSION. Unused fields are zero.
-->
<sbe:messageSchema xmlns:sbe="http://fixprotocol.io/2016/sbe" package="dev.interlock.engine.codec" id="1" version="0"
                   byteOrder="littleEndian">
  <types>
    <!-- SBE demands this type, though nothing sends it. -->
    <composite name="messageHeader">
      <type name="blockLength" primitiveType="uint16"/>
      <type name="templateId" primitiveType="uint16"/>
      <type name="schemaId" primitiveType="uint16"/>
      <type name="version" primitiveType="uint16"/>
    </composite>

    <enum name="Kind" encodingType="uint8">
      <!-- Commands, from a session to a lane of its own node. -->
      <validValue name="LOCK" description="session, request, mode, flags, stamp">1</validValue>
      <validValue name="UNLOCK" description="keep only modes, and withdraw any request">2</validValue>
      <validValue name="PIN" description="session, request, mode, flags">3</validValue>
      <validValue name="ABANDON_PIN" description="session, request">4</validValue>
      <validValue name="UNPINNED" description="the last pin of a contended frame has gone">5</validValue>

      <!-- Locks. -->
      <validValue name="ACQUIRE" description="to the master: as LOCK">16</validValue>
      <validValue name="RELEASE" description="to the master: as UNLOCK">17</validValue>
      <validValue name="GRANT" description="session, request">18</validValue>
      <validValue name="REFUSE" description="session, request">19</validValue>
      <validValue name="BAST" description="someone waits for mode behind session">20</validValue>
      <validValue name="PING" description="send your releases, for the try of session and request">21</validValue>
      <validValue name="PONG" description="they are sent">22</validValue>
      <validValue name="DELEGATE" description="grant modes yourself, to unanswered requests too">23</validValue>
      <validValue name="RECALL" description="hand the delegation back">24</validValue>
      <validValue name="ADOPT" description="a delegate's session holds modes, and may wait for mode">25</validValue>
      <validValue name="HAND_BACK" description="the delegation has ended">26</validValue>

      <!-- Deadlocks. -->
      <validValue name="SUSPECT" description="to LMD: a wait has lasted">32</validValue>
      <validValue name="COLLECT" description="list your queues">33</validValue>
      <validValue name="CLAIM" description="session holds modes, and may wait for mode">34</validValue>
      <validValue name="COLLECTED" description="that was all">35</validValue>
      <validValue name="CONFIRM" description="does session still wait on request, and hold modes">36</validValue>
      <validValue name="CONFIRMED" description="it does">37</validValue>
      <validValue name="DENIED" description="it doesn't">38</validValue>
      <validValue name="PROMOTE" description="move the request of session to the front of its queue">39</validValue>
      <validValue name="REORDERED" description="grant what the new order allows">40</validValue>
      <validValue name="CYCLE_STEP" description="session waits for mode, behind the next step">41</validValue>
      <validValue name="ABORT" description="fail the request of session with the steps just sent">42</validValue>

      <!-- Blocks. -->
      <validValue name="FETCH" description="to the master: we need mode, and offer frame">48</validValue>
      <validValue name="REVOKE" description="to a holder: make way for node's FETCH, and reply to it">49</validValue>
      <validValue name="REPLY" description="one of the replies that complete a FETCH">50</validValue>
      <validValue name="MISSING" description="the block doesn't exist">51</validValue>
      <validValue name="DONE" description="to the master: serve the next request">52</validValue>
      <validValue name="EVICT" description="to the master: may we drop our copy">53</validValue>
      <validValue name="DROP" description="yes, and say by DONE whether you did">54</validValue>
      <validValue name="KEEP" description="no">55</validValue>
    </enum>
  </types>

  <sbe:message name="Message" id="1" blockLength="56">
    <field name="kind" id="1" type="Kind"/>
    <field name="mode" id="2" type="int8" description="a lock mode's number, or a block's access"/>
    <field name="modes" id="3" type="uint8" description="a set of lock modes"/>
    <field name="flags" id="4" type="int8"/>
    <field name="node" id="5" type="int8" description="the index of a block's requester"/>
    <field name="replies" id="6" type="int8" description="how many replies the requester will get"/>
    <field name="scn" id="7" type="int64" offset="8" description="the sender's clock, epoch included"/>
    <field name="high" id="8" type="int64" description="half of a resource, or a block's file"/>
    <field name="low" id="9" type="int64" description="the other half, or the block's number"/>
    <field name="session" id="10" type="int64" description="node, generation and slot"/>
    <field name="stamp" id="11" type="int64" description="a transaction's start, or a block's version"/>
    <field name="request" id="12" type="int32" description="the number of the session's request"/>
    <field name="frame" id="13" type="int32"/>
  </sbe:message>
</sbe:messageSchema>
